package dev.waybill.orders;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import java.math.BigDecimal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The events that this service sends and receives. Services share names and JSON, not classes. */
final class Events {
    private Events() {}

    @EventType(name = "OrderCreated", aggregate = "order")
    record OrderCreated(@AggregateId UUID orderId, String productId, int quantity, BigDecimal amount) {}

    @EventType(name = "OrderConfirmed", aggregate = "order")
    record OrderConfirmed(
            @AggregateId UUID orderId, @Nullable String customerId, BigDecimal amount) {}

    @EventType(name = "OrderCancelled", aggregate = "order")
    record OrderCancelled(@AggregateId UUID orderId) {}

    @EventType(name = "StockReserved", aggregate = "inventory")
    record StockReserved(@AggregateId UUID orderId) {}

    @EventType(name = "StockRejected", aggregate = "inventory")
    record StockRejected(@AggregateId UUID orderId) {}
}
