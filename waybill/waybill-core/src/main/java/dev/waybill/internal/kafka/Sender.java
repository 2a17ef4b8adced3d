package dev.waybill.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.StoredEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Sends events to Kafka in order, and returns only when each is acknowledged or accounted for. For one thread. */
public final class Sender implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 10;

    /** More than the framing of a record and its batch. */
    private static final int FRAME_BYTES = 128;

    private final Supplier<Producer<byte[], byte[]>> producers;
    private final Topics topics;
    private @Nullable Producer<byte[], byte[]> producer;

    /**
     * The first event of an aggregate that Kafka did not take. Later ones of that aggregate count as not sent.
     *
     * @param blameless its topic is missing or closed to us, and would take no event
     */
    public record Refusal<E>(E event, String error, boolean blameless) {}

    private record InFlight(int index, String topic, Future<RecordMetadata> result) {}

    public Sender(Supplier<Producer<byte[], byte[]>> producers, Topics topics) {
        this.producers = producers;
        this.topics = topics;
    }

    public Sender(KafkaClients clients, TopicSettings settings) {
        this(clients::newProducer, new Topics(clients, settings));
    }

    public Map<AggregateKey, Refusal<StoredEvent>> send(List<StoredEvent> events) throws InterruptedException {
        return send(events, StoredEvent::toRecord, StoredEvent::aggregate);
    }

    /**
     * Returns the refusals, by aggregate.
     *
     * @throws SendFailure when it is unknown which of the events have arrived
     */
    public <E, K> Map<K, Refusal<E>> send(
            List<E> events, Function<E, ProducerRecord<byte[], byte[]>> toRecord, Function<E, K> aggregate)
            throws InterruptedException {
        Page<E, K> page = new Page<>(events, toRecord, aggregate);
        boolean finished = false;
        try {
            topics.forgetOldLimits();
            for (int index = 0; index < events.size(); index++) {
                page.add(index, false);
            }
            page.settle();
            finished = true;
            return page.refusals;
        } finally {
            if (!finished) {
                // What is still buffered must not arrive after the next attempt's records.
                close();
            }
        }
    }

    private final class Page<E, K> {
        private final List<E> events;
        private final Function<E, ProducerRecord<byte[], byte[]>> toRecord;
        private final Function<E, K> aggregate;
        private final List<InFlight> inFlight = new ArrayList<>();
        private final Map<K, Refusal<E>> refusals = new HashMap<>();
        private final Map<K, Integer> refusedAt = new HashMap<>();
        private final Map<String, String> closedTopics = new HashMap<>();

        Page(List<E> events, Function<E, ProducerRecord<byte[], byte[]>> toRecord, Function<E, K> aggregate) {
            this.events = events;
            this.toRecord = toRecord;
            this.aggregate = aggregate;
        }

        void add(int index, boolean alone) throws InterruptedException {
            if (isBehindRefusal(index)) {
                return;
            }
            ProducerRecord<byte[], byte[]> record = toRecord.apply(events.get(index));
            try {
                if (closedTopics.containsKey(record.topic())) {
                    refuse(index, requireNonNull(closedTopics.get(record.topic())), true);
                } else if (alone) {
                    sendAlone(index, record);
                } else if (size(record) <= topics.ensure(record.topic())) {
                    inFlight.add(start(index, record));
                } else {
                    // It may still fit when compressed, so Kafka decides. Nothing may overtake it meanwhile.
                    settle();
                    add(index, true);
                }
            } catch (SendFailure e) {
                if (!e.concernsOneTopic()) {
                    throw e;
                }
                closedTopics.put(record.topic(), e.trouble().detail());
                refuse(index, e.trouble().detail(), true);
            }
        }

        void settle() throws InterruptedException {
            List<Integer> failed = new ArrayList<>();
            for (InFlight sent : inFlight) {
                if (awaitFailure(sent) != null) {
                    failed.add(sent.index());
                }
            }
            inFlight.clear();
            // One bad record fails its whole batch, so a record is blamed only for what happens to it alone.
            for (int index : failed) {
                add(index, true);
            }
        }

        private void sendAlone(int index, ProducerRecord<byte[], byte[]> record) throws InterruptedException {
            Throwable failure = awaitFailure(start(index, record));
            if (failure != null && !SendFailure.isRefusal(failure)) {
                throw SendFailure.of(record.topic(), failure);
            } else if (failure != null) {
                refuse(index, "The topic " + record.topic() + " refuses it: " + Causes.brief(failure), false);
            }
        }

        /** It may replace the refusal of a later event, which was known sooner. */
        private void refuse(int index, String error, boolean blameless) {
            K key = aggregate.apply(events.get(index));
            refusedAt.put(key, index);
            refusals.put(key, new Refusal<>(events.get(index), error, blameless));
        }

        private boolean isBehindRefusal(int index) {
            return !refusedAt.isEmpty() && refusedAt.getOrDefault(aggregate.apply(events.get(index)), index) < index;
        }
    }

    private InFlight start(int index, ProducerRecord<byte[], byte[]> record) throws InterruptedException {
        InFlight sent;
        try {
            if (producer == null) {
                producer = producers.get();
            }
            sent = new InFlight(index, record.topic(), producer.send(record));
        } catch (KafkaException e) {
            throw SendFailure.of(record.topic(), e);
        }
        // Without metadata or buffer space, send blocks and then fails. That must not be waited out for each record.
        Throwable failure = sent.result().isDone() ? awaitFailure(sent) : null;
        if (failure != null && !SendFailure.isRefusal(failure)) {
            throw SendFailure.of(record.topic(), failure);
        }
        return sent;
    }

    private static @Nullable Throwable awaitFailure(InFlight sent) throws InterruptedException {
        try {
            sent.result().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            return null;
        } catch (ExecutionException e) {
            return e;
        } catch (TimeoutException e) {
            throw new SendFailure(
                    Fault.KAFKA_UNREACHABLE,
                    false,
                    "Kafka has not acknowledged a record of the topic " + sent.topic() + " for " + PATIENCE_SECONDS
                            + " s.");
        }
    }

    private static int size(ProducerRecord<byte[], byte[]> record) {
        int bytes = FRAME_BYTES + record.key().length + record.value().length;
        for (Header header : record.headers()) {
            bytes += 3 * header.key().length() + header.value().length + 6;
        }
        return bytes;
    }

    /** It can be used again afterwards. */
    @Override
    public void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
        topics.close();
    }
}
