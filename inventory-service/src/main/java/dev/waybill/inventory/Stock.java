package dev.waybill.inventory;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Stock {
    @Id
    private String productId;

    private long available;

    protected Stock() {}

    Stock(String productId, long available) {
        this.productId = productId;
        this.available = available;
    }

    String productId() {
        return productId;
    }

    long available() {
        return available;
    }

    /** Takes the whole quantity, or nothing. */
    boolean take(int quantity) {
        if (available < quantity) {
            return false;
        }
        available -= quantity;
        return true;
    }

    void putBack(int quantity) {
        available += quantity;
    }
}
