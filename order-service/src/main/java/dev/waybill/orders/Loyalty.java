package dev.waybill.orders;

import dev.waybill.InboxListener;
import dev.waybill.orders.Events.OrderConfirmed;
import dev.waybill.support.Identifier;
import io.swagger.v3.oas.annotations.Operation;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A point for each whole unit of a confirmed order's amount. Only the inbox keeps an order from counting twice. */
@RestController
class Loyalty {
    record Points(String customerId, long points) {}

    private final JdbcClient jdbc;

    Loyalty(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @InboxListener("loyalty")
    void grant(OrderConfirmed order) {
        if (order.customerId() != null) {
            jdbc.sql("""
                    insert into loyalty_points as p (customer_id, points) values (?, floor(?))
                    on conflict (customer_id) do update set points = p.points + excluded.points""").params(order.customerId(), order.amount()).update();
        }
    }

    @Operation(summary = "Show a customer's loyalty points.")
    @GetMapping("/customers/{id}/points")
    Points points(@PathVariable @Identifier String id) {
        return new Points(
                id,
                jdbc.sql("select points from loyalty_points where customer_id = ?")
                        .param(id)
                        .query(Long.class)
                        .optional()
                        .orElse(0L));
    }
}
