package dev.waybill.orders;

import dev.waybill.Outbox;
import dev.waybill.orders.Events.OrderCancelled;
import dev.waybill.orders.Events.OrderCreated;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

/** What customers do with orders. Each change commits together with its event. */
@Service
class Orders {
    private final OrderRepository orders;
    private final Outbox outbox;
    private final Clock clock;

    Orders(OrderRepository orders, Outbox outbox, Clock clock) {
        this.orders = orders;
        this.outbox = outbox;
        this.clock = clock;
    }

    @Transactional
    Order.View place(NewOrder request, @Nullable String idempotencyKey) {
        if (idempotencyKey != null) {
            orders.lockIdempotencyKey(idempotencyKey);
            Optional<Order> earlier = orders.findByIdempotencyKey(idempotencyKey);
            if (earlier.isPresent()) {
                return earlier.filter(order -> order.matches(request))
                        .orElseThrow(() -> new ResponseStatusException(
                                HttpStatus.UNPROCESSABLE_CONTENT,
                                "Idempotency-Key was used before with another body. Use a new key for a new order."))
                        .view();
            }
        }
        Order.View order =
                orders.save(new Order(request, idempotencyKey, clock.instant())).view();
        outbox.publish(new OrderCreated(order.id(), order.productId(), order.quantity(), order.amount()));
        return order;
    }

    @Transactional
    Order.View cancel(UUID id) {
        Order order =
                orders.findByIdInOrderById(List.of(id)).stream().findFirst().orElseThrow(() -> notFound(id));
        if (order.status() == Order.Status.REJECTED) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "Order " + id + " was rejected, so there is nothing to cancel.");
        }
        if (order.status() != Order.Status.CANCELLED) {
            order.become(Order.Status.CANCELLED);
            outbox.publish(new OrderCancelled(id));
        }
        return order.view();
    }

    static ResponseStatusException notFound(UUID id) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no order with the id " + id + ".");
    }
}
