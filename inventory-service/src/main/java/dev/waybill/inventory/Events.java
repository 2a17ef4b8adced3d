package dev.waybill.inventory;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import java.util.UUID;

/** The events that this service receives and sends, with the fields that it needs. */
final class Events {
    private Events() {}

    @EventType(name = "OrderCreated", aggregate = "order")
    record OrderCreated(@AggregateId UUID orderId, String productId, int quantity) {}

    @EventType(name = "OrderCancelled", aggregate = "order")
    record OrderCancelled(@AggregateId UUID orderId) {}

    @EventType(name = "StockReserved", aggregate = "inventory")
    record StockReserved(@AggregateId UUID orderId, String productId, int quantity) {}

    @EventType(name = "StockRejected", aggregate = "inventory")
    record StockRejected(@AggregateId UUID orderId, String productId, int quantity, String reason) {}
}
