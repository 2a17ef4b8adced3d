package dev.waybill.orders;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "orders")
class Order {
    enum Status {
        CREATED,
        CONFIRMED,
        REJECTED,
        CANCELLED
    }

    /** An order as the API shows it. */
    record View(
            UUID id,
            @Nullable String customerId,
            String productId,
            int quantity,
            BigDecimal amount,
            Status status,
            Instant createdAt) {}

    @Id
    @jakarta.persistence.GeneratedValue
    @org.hibernate.annotations.UuidGenerator(style = org.hibernate.annotations.UuidGenerator.Style.VERSION_7)
    private @Nullable UUID id;

    private @Nullable String customerId;
    private String productId;
    private int quantity;
    private BigDecimal amount;

    @Enumerated(EnumType.STRING)
    private Status status;

    private Instant createdAt;

    @SuppressWarnings("UnusedVariable") // Read by OrderRepository's query.
    private @Nullable String idempotencyKey;

    protected Order() {}

    Order(NewOrder request, @Nullable String idempotencyKey, Instant now) {
        this.customerId = request.customerId();
        this.productId = request.productId();
        this.quantity = request.quantity();
        this.amount = request.amount().setScale(2, RoundingMode.UNNECESSARY);
        this.status = Status.CREATED;
        this.createdAt = now;
        this.idempotencyKey = idempotencyKey;
    }

    boolean matches(NewOrder request) {
        return Objects.equals(customerId, request.customerId())
                && productId.equals(request.productId())
                && quantity == request.quantity()
                && amount.compareTo(request.amount()) == 0;
    }

    Status status() {
        return status;
    }

    void become(Status next) {
        status = next;
    }

    View view() {
        return new View(requireNonNull(id), customerId, productId, quantity, amount, status, createdAt);
    }
}
