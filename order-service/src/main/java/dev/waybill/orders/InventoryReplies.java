package dev.waybill.orders;

import dev.waybill.InboxListener;
import dev.waybill.Outbox;
import dev.waybill.orders.Events.OrderConfirmed;
import dev.waybill.orders.Events.StockRejected;
import dev.waybill.orders.Events.StockReserved;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Settles orders by inventory's answer. A cancelled order stays cancelled: inventory releases its stock. */
@Component
class InventoryReplies {
    private final OrderRepository orders;
    private final Outbox outbox;

    InventoryReplies(OrderRepository orders, Outbox outbox) {
        this.orders = orders;
        this.outbox = outbox;
    }

    @InboxListener("orders")
    void confirm(List<StockReserved> replies) {
        for (Order.View order :
                settle(replies.stream().map(StockReserved::orderId).toList(), Order.Status.CONFIRMED)) {
            outbox.publish(new OrderConfirmed(order.id(), order.customerId(), order.amount()));
        }
    }

    @InboxListener("orders")
    void reject(List<StockRejected> replies) {
        settle(replies.stream().map(StockRejected::orderId).toList(), Order.Status.REJECTED);
    }

    private List<Order.View> settle(List<UUID> ids, Order.Status outcome) {
        List<Order> open = orders.findByIdInOrderById(ids).stream()
                .filter(order -> order.status() == Order.Status.CREATED)
                .toList();
        open.forEach(order -> order.become(outcome));
        return open.stream().map(Order::view).toList();
    }
}
