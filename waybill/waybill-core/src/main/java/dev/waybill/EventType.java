package dev.waybill;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class as an event, and gives the names under which it is stored and sent. One field, record component or
 * method of the class must carry {@link AggregateId}. The Java class name is never stored, so it may change.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface EventType {

    /** The event's name, such as {@code OrderCreated}. Consumers choose their handler by it. */
    String name();

    /** The aggregate type, such as {@code order}. The event goes to the topic {@code outbox.event.<aggregate>}. */
    String aggregate();

    /** The payload's version. Raise it only for a change that today's consumers could not read. */
    int version() default 1;
}
