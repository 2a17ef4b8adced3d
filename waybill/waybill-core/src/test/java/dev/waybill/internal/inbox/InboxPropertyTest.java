package dev.waybill.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.UncheckedIOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class InboxPropertyTest {

    /** Three instances take overlapping batches at once, as around a rebalance, while they also retry parked events. */
    @Property(seed = "4", tries = 40, shrinking = net.jqwik.api.ShrinkingMode.OFF)
    void anyMixOfDuplicatesDisorderFailuresAndRestartsAppliesEachEventOnceInSequence(@ForAll long seed)
            throws Exception {
        Random random = new Random(seed);
        InboxRig rig = new InboxRig();
        rig.lists = random.nextBoolean();
        rig.maxAttempts = 100;
        List<String> keys = List.of("A", "B", "C", "D");
        List<String> events = IntStream.rangeClosed(1, 12)
                .boxed()
                .flatMap(n -> keys.stream().map(key -> key + n))
                .toList();
        Map<String, AtomicInteger> failures = new HashMap<>();
        events.forEach(
                event -> failures.put(event, new AtomicInteger(random.nextInt(5) == 0 ? 1 + random.nextInt(5) : 0)));
        rig.trap = event -> {
            int left = failures.get(event).getAndDecrement();
            if (left == 3) {
                throw new UncheckedIOException(new SocketException("the instance dies here"));
            } else if (left > 0) {
                throw new IllegalStateException("the handler fails");
            }
        };

        List<String> wire = new ArrayList<>(events);
        random.ints(20, 0, events.size()).forEach(copy -> wire.add(random.nextInt(wire.size()), events.get(copy)));
        random.ints(random.nextInt(30), 0, wire.size())
                .forEach(moved -> Collections.swap(wire, moved, random.nextInt(wire.size())));
        List<Callable<Object>> work = new ArrayList<>();
        for (int from = 0; from < wire.size(); ) {
            int to = Math.min(wire.size(), from + 1 + random.nextInt(12));
            Object[] batch = wire.subList(from, to).stream()
                    .map(name -> name.hashCode() % 3 == 0
                            ? rig.event(name, "ce_type", "Down", "ce_payloadversion", "3")
                            : rig.event(name))
                    .toArray();
            work.addAll(Collections.nCopies(
                    1 + random.nextInt(2), Executors.callable(() -> untilItSurvives(() -> rig.deliver(batch)))));
            from = to;
        }
        ExecutorService instances = Executors.newFixedThreadPool(3);
        for (Future<Object> done : instances.invokeAll(work)) {
            done.get();
        }
        instances.shutdown();
        untilItSurvives(rig::drain);

        List<String> effects = rig.effects();
        for (String key : keys) {
            assertThat(effects)
                    .filteredOn(effect -> effect.startsWith(key))
                    .isEqualTo(
                            IntStream.rangeClosed(1, 12).mapToObj(n -> key + n).toList());
        }
        assertThat(rig.parked()).isEmpty();
    }

    private static void untilItSurvives(Runnable instance) {
        while (true) {
            try {
                instance.run();
                return;
            } catch (UncheckedIOException died) {
                // The offset was not committed, so the next instance gets the same batch.
            }
        }
    }
}
