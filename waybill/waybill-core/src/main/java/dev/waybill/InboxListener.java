package dev.waybill;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a bean's method as the handler of one {@link EventType}. Its only parameter is the event, a {@link Received} of
 * it, or a {@code List} of either for set-based work. Events of one aggregate are handled in order, across all methods
 * of the consumer.
 *
 * <p>The method runs in a transaction that also records the event in the inbox, so what it writes to that database
 * takes effect once, however often Kafka delivers the event. The method itself can run again after a rollback, also one
 * that another event caused: keep calls to other systems out of it, or make them idempotent.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface InboxListener {

    /** The consumer's name, which is also its Kafka group. Methods with the same name form one consumer. It may hold property placeholders. */
    String value();

    /** Exceptions, thrown directly or as a cause, after which the event waits for an operator at once. */
    Class<? extends Throwable>[] noRetryFor() default {};
}
