package dev.waybill;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a bean's method as the handler of one {@link EventType}, which is its only parameter.
 *
 * <p>The method runs in a transaction that also records the event in the inbox, so what it writes to that database
 * takes effect once, however often Kafka delivers the event. The method itself can run again after a rollback: keep
 * calls to other systems out of it, or make them idempotent.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface InboxListener {

    /** The consumer's name, which is also its Kafka group. Methods with the same name form one consumer. It may hold property placeholders. */
    String value();
}
