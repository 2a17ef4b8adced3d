package dev.waybill.orders;

import dev.waybill.support.Identifier;
import dev.waybill.support.TextCleaning;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /orders}. */
record NewOrder(
        @Schema(example = "product-100") @NotNull @Identifier
        String productId,

        @Schema(example = "2") @NotNull @Min(1) @Max(1_000_000)
        Integer quantity,

        @Schema(example = "249.90")
        @NotNull
        @DecimalMin("0.01")
        @DecimalMax("999999999999.99")
        @Digits(integer = 12, fraction = 2, message = "must have at most 12 digits before the point and 2 after it")
        BigDecimal amount,

        @Schema(example = "customer-1") @Identifier @Nullable
        String customerId) {

    /** Runs before validation, so any field can still be missing. */
    NewOrder {
        if (productId != null) {
            productId = TextCleaning.clean(productId);
        }
        if (customerId != null) {
            customerId = TextCleaning.clean(customerId);
        }
        if (amount != null && amount.scale() > 2) {
            amount = amount.stripTrailingZeros();
        }
    }
}
