package dev.waybill.internal.inbox;

import dev.waybill.Received;
import dev.waybill.internal.wire.EventClass;
import java.util.List;
import java.util.function.Consumer;

/**
 * One listener method.
 *
 * @param topic where its events come from
 * @param takesLists whether {@code call} accepts more than one event at a time
 */
public record Handler(
        EventClass event,
        String topic,
        boolean takesLists,
        List<Class<? extends Throwable>> noRetryFor,
        Consumer<List<Received<?>>> call) {}
