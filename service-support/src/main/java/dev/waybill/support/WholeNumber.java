package dev.waybill.support;

import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/** Reads 2 and 2.0 alike, and refuses 2.5, which Jackson would cut off. */
final class WholeNumber<T> extends ValueDeserializer<T> {
    private final Class<T> type;
    private final Function<BigDecimal, T> exact;

    WholeNumber(Class<T> type, Function<BigDecimal, T> exact) {
        this.type = type;
        this.exact = exact;
    }

    @Override
    public @Nullable T deserialize(JsonParser parser, DeserializationContext context) {
        BigDecimal number = context.readValue(parser, BigDecimal.class);
        try {
            return number == null ? null : exact.apply(number);
        } catch (ArithmeticException e) {
            return context.reportInputMismatch(type, "not a whole number in range");
        }
    }
}
