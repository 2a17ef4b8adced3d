package dev.waybill.internal.inbox;

import static java.util.Objects.requireNonNull;

import dev.waybill.EventSerializer;
import dev.waybill.Received;
import dev.waybill.Upcaster;
import dev.waybill.internal.Causes;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.internal.wire.Wire;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds an event's handler, and turns its payload into the handler's class. */
public final class Decoder {
    private final Map<String, Handler> handlers = new HashMap<>();
    private final Map<Step, Upcaster> upcasters = new HashMap<>();
    private final EventSerializer serializer;

    private record Step(String eventName, int fromVersion) {}

    sealed interface Result {}

    record Ready(Handler handler, Received<?> received) implements Result {}

    record Unhandled() implements Result {}

    record Undecodable(Obstacle obstacle) implements Result {}

    public Decoder(List<Handler> handlers, List<Upcaster> upcasters, EventSerializer serializer) {
        this.serializer = serializer;
        handlers.forEach(handler -> this.handlers.put(handler.event().name(), handler));
        for (Upcaster upcaster : upcasters) {
            if (this.upcasters.put(new Step(upcaster.eventName(), upcaster.fromVersion()), upcaster) != null) {
                throw new SetupException(
                        "Two upcasters take version " + upcaster.fromVersion() + " of " + upcaster.eventName() + ".",
                        "Merge them into one.");
            }
        }
    }

    Collection<Handler> handlers() {
        return handlers.values();
    }

    Result decode(Incoming event) {
        if (event.type() == null) {
            List<Handler> candidates = handlers.values().stream()
                    .filter(handler -> handler.topic().equals(event.record().topic()))
                    .toList();
            return candidates.size() == 1
                    ? decode(event, candidates.get(0))
                    : new Undecodable(
                            Obstacle.unreadable(
                                    "The record names no type, and its topic has several handlers. Set waybill.inbox.type-header."));
        }
        Handler handler = handlers.get(event.type());
        boolean ours = handler != null
                && (event.headers().containsKey(Wire.AGGREGATE_TYPE)
                        ? handler.event()
                                .aggregateType()
                                .equals(event.aggregate().type())
                        : handler.topic().equals(event.record().topic()));
        return ours ? decode(event, requireNonNull(handler)) : new Unhandled();
    }

    private Result decode(Incoming event, Handler handler) {
        EventClass target = handler.event();
        if (event.version() > target.version()) {
            return new Undecodable(new Obstacle(
                    Reason.TOO_NEW,
                    "The payload has version " + event.version() + ", and this instance reads " + target.name()
                            + " up to version " + target.version() + ".",
                    false));
        }
        byte[] payload = event.record().value();
        if (payload == null) {
            return new Undecodable(Obstacle.unreadable("The record has no value."));
        }
        try {
            // A record of another outbox states no version, so it is taken as it is.
            if (event.sequence() == 0) {
                payload = ConnectJson.unwrap(payload);
            }
            for (int version = event.version(); event.sequence() > 0 && version < target.version(); version++) {
                Upcaster upcaster = upcasters.get(new Step(target.name(), version));
                if (upcaster == null) {
                    return new Undecodable(Obstacle.unreadable("No Upcaster takes version " + version + " of "
                            + target.name() + ". Add one, and retry the event."));
                }
                payload = upcaster.change().apply(payload);
            }
            return new Ready(
                    handler,
                    event.received(
                            requireNonNull(serializer.deserialize(payload, target.type()), "The payload is null.")));
        } catch (RuntimeException | StackOverflowError e) {
            // A serializer may have to ask a schema registry.
            if (Blame.isInfrastructure(e)) {
                throw e;
            }
            return new Undecodable(
                    Obstacle.unreadable("The payload cannot be read as " + target.name() + ": " + Causes.brief(e)));
        }
    }
}
