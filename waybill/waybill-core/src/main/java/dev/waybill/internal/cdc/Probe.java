package dev.waybill.internal.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Worker;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.kafka.Topics;
import dev.waybill.internal.wire.Wire;
import java.time.Duration;
import java.util.Arrays;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Sends rows down the real CDC path, and reads them back from Kafka.
 *
 * <p>A probe is inserted into the outbox and deleted in the same transaction. The WAL has it, so CDC carries it; no
 * snapshot sees it, so polling cannot. Its payload is the {@link System#nanoTime} at which it was sent.
 */
public final class Probe implements AutoCloseable {
    private static final int MAX_UNANSWERED = 1000;

    private final Db db;
    private final KafkaClients kafka;
    private final Topics topics;
    private final String key = UUID.randomUUID().toString();
    private final Worker reading = new Worker("waybill-probe", this::read);
    private final TreeSet<Long> unanswered = new TreeSet<>();
    private @Nullable KafkaConsumer<byte[], byte[]> reader;
    private @Nullable Long lastAnswered;
    private volatile @Nullable Duration latency;
    private volatile @Nullable String readFailure;

    public Probe(Db db, KafkaClients kafka, TopicSettings settings) {
        this.db = db;
        this.kafka = kafka;
        this.topics = new Topics(kafka, settings);
    }

    void start() {
        reading.start();
    }

    void send() {
        long now = System.nanoTime();
        synchronized (this) {
            if (unanswered.size() < MAX_UNANSWERED) {
                unanswered.add(now);
            }
        }
        db.transaction(sql -> {
            // The WAL is streamed only once it is flushed, so an asynchronous commit would add to the latency.
            sql.execute("set local synchronous_commit = local; set local idle_in_transaction_session_timeout = '5s'");
            long position =
                    sql.number("""
                    insert into waybill.outbox (id, source, aggregate_type, aggregate_id, sequence, event_type, payload_version, content_type, topic, payload)
                    select gen_random_uuid(), name, 'waybill.probe', ?, 1, 'waybill.probe', 1, 'text/plain', ?, ? from waybill.source
                    returning position""", key, Wire.PROBE_TOPIC, Long.toString(now).getBytes(UTF_8));
            return sql.execute("delete from waybill.outbox where position = ?", position);
        });
    }

    synchronized boolean isOverdue(Duration timeout) {
        return !unanswered.isEmpty() && System.nanoTime() - unanswered.first() > timeout.toNanos();
    }

    /** Whether a probe that was sent after the given {@link System#nanoTime} has come back. */
    synchronized boolean answeredSince(long time) {
        return lastAnswered != null && lastAnswered - time > 0;
    }

    @Nullable
    Duration latency() {
        return latency;
    }

    @Nullable
    String readFailure() {
        return readFailure;
    }

    private Duration read() throws InterruptedException {
        try {
            for (ConsumerRecord<byte[], byte[]> record : reader().poll(Duration.ofMillis(200))) {
                if (Arrays.equals(record.key(), key.getBytes(UTF_8))) {
                    answer(Long.parseLong(new String(record.value(), UTF_8)));
                }
            }
            readFailure = null;
            return Duration.ZERO;
        } catch (RuntimeException e) {
            readFailure = Causes.brief(e);
            closeClients();
            throw e;
        }
    }

    private KafkaConsumer<byte[], byte[]> reader() throws InterruptedException {
        if (reader == null) {
            topics.ensure(Wire.PROBE_TOPIC);
            topics.close();
            reader = kafka.newReader();
            reader.assign(reader.partitionsFor(Wire.PROBE_TOPIC).stream()
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList());
            reader.seekToEnd(reader.assignment());
        }
        return reader;
    }

    private synchronized void answer(long sent) {
        if (!answeredSince(sent - 1)) {
            lastAnswered = sent;
            latency = Duration.ofNanos(System.nanoTime() - sent);
            unanswered.headSet(sent, true).clear();
        }
    }

    private void closeClients() {
        topics.close();
        KafkaConsumer<byte[], byte[]> closing = reader;
        reader = null;
        if (closing != null) {
            closing.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
        }
    }

    @Override
    public void close() {
        reading.close();
        closeClients();
    }
}
