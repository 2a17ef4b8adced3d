package dev.waybill.spring.internal.inbox;

import dev.waybill.EventSerializer;
import dev.waybill.Upcaster;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.inbox.Decoder;
import dev.waybill.internal.inbox.Handler;
import dev.waybill.internal.inbox.Inbox;
import dev.waybill.internal.inbox.InboxObserver;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.spring.internal.EventCatalog;
import dev.waybill.spring.internal.EventObservations;
import dev.waybill.spring.internal.WaybillProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;

/** One inbox for each consumer that the application's listeners name. */
public final class Inboxes implements SmartInitializingSingleton {
    private final ConfigurableApplicationContext context;
    private final Db db;
    private final WaybillProperties properties;
    private final EventSerializer serializer;
    private final EventObservations observations;
    private final List<Inbox> inboxes = new ArrayList<>();

    Inboxes(
            ConfigurableApplicationContext context,
            Db db,
            WaybillProperties properties,
            EventSerializer serializer,
            EventObservations observations) {
        this.context = context;
        this.db = db;
        this.properties = properties;
        this.serializer = serializer;
        this.observations = observations;
    }

    public List<Inbox> all() {
        return List.copyOf(inboxes);
    }

    @Override
    public void afterSingletonsInstantiated() {
        Map<String, List<Handler>> consumers = new ListenerMethods(
                        context.getBeanFactory(), new EventCatalog(context), properties.topics(), observations)
                .find();
        for (String configured : properties.inbox().consumers().keySet()) {
            if (!consumers.containsKey(configured)) {
                throw new SetupException(
                        "waybill.inbox.consumers." + configured + " is set, but no @InboxListener has that name.",
                        "Use one of " + consumers.keySet() + ", or remove the setting.");
            }
        }
        List<Upcaster> upcasters =
                context.getBeanProvider(Upcaster.class).orderedStream().toList();
        InboxObserver observer = context.getBeanProvider(InboxObserver.class).getIfAvailable(() -> InboxObserver.NONE);
        consumers.forEach((name, handlers) -> inboxes.add(new Inbox(
                name,
                new Decoder(handlers, upcasters, serializer),
                properties.inbox().settingsOf(name),
                db,
                SpringTransactions.on(db.dataSource(), context),
                observer)));
    }
}
