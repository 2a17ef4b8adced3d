package dev.waybill.bench;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** When each of a run of events first arrived. A run counts only once every one of them has. */
final class Arrivals {
    private final int from;
    private final AtomicLongArray nanos;
    private final AtomicInteger missing;

    Arrivals(int from, int count) {
        this.from = from;
        nanos = new AtomicLongArray(count);
        missing = new AtomicInteger(count);
    }

    void arrived(int n) {
        if (n >= from && n < from + nanos.length() && nanos.compareAndSet(n - from, 0, System.nanoTime())) {
            missing.decrementAndGet();
        }
    }

    /** Reads the topic from its present end, with a plain consumer, while the action runs and until all have arrived. */
    Arrivals from(Rig rig, String topic, Runnable action) {
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", rig.broker.bootstrap(), "max.poll.records", 10_000),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList());
            consumer.assignment().forEach(consumer::position);
            CompletableFuture<Void> acting = CompletableFuture.runAsync(action, work -> new Thread(work).start());
            long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
            while (missing.get() > 0 && !acting.isCompletedExceptionally() && System.nanoTime() - deadline < 0) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> arrived(Payload.number(record.value())));
            }
            acting.join();
        }
        if (missing.get() > 0) {
            throw new IllegalStateException(missing + " events have not reached " + topic);
        }
        return this;
    }

    Arrivals await() {
        Rig.require("every event arrives", () -> missing.get() == 0);
        return this;
    }

    /** From the first arrival to the last, so that nobody's start-up counts. */
    double perSecond() {
        java.util.LongSummaryStatistics times =
                IntStream.range(0, nanos.length()).mapToLong(nanos::get).summaryStatistics();
        return nanos.length() * 1e9 / (times.getMax() - times.getMin());
    }

    double[] millisAfter(long[] due) {
        return IntStream.range(0, due.length)
                .mapToDouble(n -> (nanos.get(n) - due[n]) / 1e6)
                .toArray();
    }
}
