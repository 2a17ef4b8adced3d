package dev.waybill.internal.inbox;

import dev.waybill.Received;
import dev.waybill.internal.wire.AggregateKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Groups events into as few handler calls as each aggregate's order allows. */
final class Calls {
    record Call(Handler handler, List<Incoming> events, List<Received<?>> received) {}

    private final List<Call> calls = new ArrayList<>();
    private final Map<String, Integer> lastOfHandler = new HashMap<>();
    private final Map<AggregateKey, Integer> lastOfAggregate = new HashMap<>();

    void add(Handler handler, Incoming event, Received<?> received) {
        int index = handler.takesLists()
                ? lastOfHandler.getOrDefault(handler.event().name(), -1)
                : -1;
        if (index < lastOfAggregate.getOrDefault(event.aggregate(), 0)) {
            index = calls.size();
            calls.add(new Call(handler, new ArrayList<>(), new ArrayList<>()));
            lastOfHandler.put(handler.event().name(), index);
        }
        calls.get(index).events().add(event);
        calls.get(index).received().add(received);
        lastOfAggregate.put(event.aggregate(), index);
    }

    List<Call> all() {
        return calls;
    }
}
