package dev.waybill.spring.internal.outbox;

import dev.waybill.EventType;
import dev.waybill.Outbox;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;

/** Publishes the {@link EventType} events that are raised through Spring, which includes Spring Data's domain events. */
record ApplicationEventBridge(ObjectProvider<Outbox> outbox) implements ApplicationListener<ApplicationEvent> {

    @Override
    public void onApplicationEvent(ApplicationEvent raised) {
        Object event = raised instanceof PayloadApplicationEvent<?> wrapper ? wrapper.getPayload() : raised;
        if (event.getClass().isAnnotationPresent(EventType.class)) {
            outbox.getObject().publish(event);
        }
    }

    /** The event must join the transaction of the thread that raised it. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }
}
