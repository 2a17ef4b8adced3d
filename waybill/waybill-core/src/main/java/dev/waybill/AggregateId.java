package dev.waybill;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the member of an event that identifies its aggregate. The value becomes the Kafka key, and events with the same
 * value are handled in order. It may be text, a UUID, a whole number, an enum, or a record that wraps one of those.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface AggregateId {}
