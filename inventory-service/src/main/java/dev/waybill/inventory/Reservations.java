package dev.waybill.inventory;

import static java.util.Objects.requireNonNull;

import dev.waybill.InboxListener;
import dev.waybill.Outbox;
import dev.waybill.inventory.Events.OrderCancelled;
import dev.waybill.inventory.Events.OrderCreated;
import dev.waybill.inventory.Events.StockRejected;
import dev.waybill.inventory.Events.StockReserved;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reserves and releases stock. An order's cancellation always comes after its creation: they share an aggregate. */
@Component
class Reservations {
    private final StockRepository stock;
    private final InventoryRecordRepository records;
    private final Outbox outbox;

    Reservations(StockRepository stock, InventoryRecordRepository records, Outbox outbox) {
        this.stock = stock;
        this.records = records;
        this.outbox = outbox;
    }

    @InboxListener("inventory")
    void reserve(List<OrderCreated> orders) {
        Map<String, Stock> products =
                lock(orders.stream().map(OrderCreated::productId).toList());
        orders.forEach(order -> reserve(order, products.get(order.productId())));
    }

    private void reserve(OrderCreated order, @Nullable Stock product) {
        if (product != null && product.take(order.quantity())) {
            records.save(new InventoryRecord(order, InventoryRecord.Status.RESERVED));
            outbox.publish(new StockReserved(order.orderId(), order.productId(), order.quantity()));
        } else {
            records.save(new InventoryRecord(order, InventoryRecord.Status.REJECTED));
            String reason = product == null ? "UNKNOWN_PRODUCT" : "INSUFFICIENT_STOCK";
            outbox.publish(new StockRejected(order.orderId(), order.productId(), order.quantity(), reason));
        }
    }

    @InboxListener("inventory")
    void release(List<OrderCancelled> orders) {
        List<InventoryRecord> reserved =
                records
                        .findByOrderIdIn(
                                orders.stream().map(OrderCancelled::orderId).toList())
                        .stream()
                        .filter(InventoryRecord::isReserved)
                        .toList();
        Map<String, Stock> products =
                lock(reserved.stream().map(InventoryRecord::productId).toList());
        reserved.forEach(record -> record.releaseTo(requireNonNull(products.get(record.productId()))));
    }

    private Map<String, Stock> lock(List<String> productIds) {
        return stock.findByProductIdInOrderByProductId(Set.copyOf(productIds)).stream()
                .collect(Collectors.toMap(Stock::productId, product -> product));
    }
}
