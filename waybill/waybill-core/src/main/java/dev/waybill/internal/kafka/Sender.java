package dev.waybill.internal.kafka;

import dev.waybill.internal.wire.AggregateKey;
import java.util.ArrayList;
import dev.waybill.internal.Causes;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import dev.waybill.internal.Fault;
import java.util.function.Function;
import java.util.concurrent.Future;
import java.util.HashMap;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.KafkaException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import dev.waybill.internal.wire.StoredEvent;
import java.util.function.Supplier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends events to Kafka in order, and returns only when each is acknowledged or accounted for. For one thread. */
public final class Sender implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 10;

    /** More than the framing of a record and its batch. */
    private static final int FRAME_BYTES = 128;

    private final Supplier<Producer<byte[], byte[]>> producers;
    private final Topics topics;
    private @Nullable Producer<byte[], byte[]> producer;

    /** The first event of an aggregate that Kafka did not take. Later ones of that aggregate count as not sent. */
    public record Refusal<E>(E event, String error) {}

    private record InFlight<E>(E event, String topic, Future<RecordMetadata> result) {}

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

    /** @throws SendFailure when it is unknown which of the events have arrived */
    public <E, K> Map<K, Refusal<E>> send(List<E> events, Function<E, ProducerRecord<byte[], byte[]>> toRecord, Function<E, K> aggregate) throws InterruptedException {
        Page<E, K> page = new Page<>(toRecord, aggregate);
        boolean finished = false;
        try {
            topics.forgetOldLimits();
            for (E event : events) {
                page.add(event);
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
        private final Function<E, ProducerRecord<byte[], byte[]>> toRecord;
        private final Function<E, K> aggregate;
        private final List<InFlight<E>> inFlight = new ArrayList<>();
        private final Map<K, Refusal<E>> refusals = new HashMap<>();

        Page(Function<E, ProducerRecord<byte[], byte[]>> toRecord, Function<E, K> aggregate) {
            this.toRecord = toRecord;
            this.aggregate = aggregate;
        }

        void add(E event) throws InterruptedException {
            if (isBehindRefusal(event)) {
                return;
            }
            ProducerRecord<byte[], byte[]> record = toRecord.apply(event);
            if (size(record) <= topics.ensure(record.topic())) {
                inFlight.add(start(event, record));
            } else {
                // It may still fit when compressed, so Kafka decides. Nothing may overtake it meanwhile.
                settle();
                sendAlone(event);
            }
        }

        void settle() throws InterruptedException {
            List<E> failed = new ArrayList<>();
            for (InFlight<E> sent : inFlight) {
                if (awaitFailure(sent) != null) {
                    failed.add(sent.event());
                }
            }
            inFlight.clear();
            // One bad record fails its whole batch, so a record is blamed only for what happens to it alone.
            for (E event : failed) {
                sendAlone(event);
            }
        }

        private void sendAlone(E event) throws InterruptedException {
            if (isBehindRefusal(event)) {
                return;
            }
            InFlight<E> sent = start(event, toRecord.apply(event));
            Throwable failure = awaitFailure(sent);
            if (failure != null && !SendFailure.isRefusal(failure)) {
                throw SendFailure.of(sent.topic(), failure);
            } else if (failure != null) {
                refusals.put(aggregate.apply(event), new Refusal<>(event, "The topic " + sent.topic() + " refuses it: " + Causes.brief(failure)));
            }
        }

        private boolean isBehindRefusal(E event) {
            return !refusals.isEmpty() && refusals.containsKey(aggregate.apply(event));
        }
    }

    private <E> InFlight<E> start(E event, ProducerRecord<byte[], byte[]> record) throws InterruptedException {
        InFlight<E> sent;
        try {
            if (producer == null) {
                producer = producers.get();
            }
            sent = new InFlight<>(event, record.topic(), producer.send(record));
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

    private static @Nullable Throwable awaitFailure(InFlight<?> sent) throws InterruptedException {
        try {
            sent.result().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            return null;
        } catch (ExecutionException e) {
            return e;
        } catch (TimeoutException e) {
            throw new SendFailure(Fault.KAFKA_UNREACHABLE, "Kafka has not acknowledged a record of the topic " + sent.topic() + " for " + PATIENCE_SECONDS + " s.");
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
