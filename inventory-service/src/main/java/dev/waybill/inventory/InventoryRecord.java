package dev.waybill.inventory;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What inventory did about one order. */
@Entity
class InventoryRecord {
    enum Status {
        RESERVED,
        REJECTED,
        RELEASED
    }

    /** A record as the API shows it. */
    record View(UUID id, UUID orderId, String productId, int quantity, Status status) {}

    @Id
    @jakarta.persistence.GeneratedValue
    @org.hibernate.annotations.UuidGenerator(style = org.hibernate.annotations.UuidGenerator.Style.VERSION_7)
    private @Nullable UUID id;

    private UUID orderId;
    private String productId;
    private int quantity;

    @Enumerated(EnumType.STRING)
    private Status status;

    protected InventoryRecord() {}

    InventoryRecord(Events.OrderCreated order, Status status) {
        this.orderId = order.orderId();
        this.productId = order.productId();
        this.quantity = order.quantity();
        this.status = status;
    }

    String productId() {
        return productId;
    }

    boolean isReserved() {
        return status == Status.RESERVED;
    }

    void releaseTo(Stock stock) {
        stock.putBack(quantity);
        status = Status.RELEASED;
    }

    View view() {
        return new View(requireNonNull(id), orderId, productId, quantity, status);
    }
}
