package dev.waybill.internal.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.Causes;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.wire.Wire;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One life of a Debezium engine. */
final class EngineRun implements DebeziumEngine.ConnectorCallback {
    private static final Logger log = LoggerFactory.getLogger(EngineRun.class);

    private final Sender sender;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private volatile boolean streaming;
    private volatile boolean retiring;
    private volatile String failure = "";

    private EngineRun(Map<String, String> settings, Sender sender) {
        this.sender = sender;
        Properties properties = new Properties();
        properties.putAll(settings);
        engine = DebeziumEngine.create(Connect.class)
                .using(properties)
                .using(EngineRun.class.getClassLoader())
                .using(this)
                .using((success, message, error) ->
                        failure = error == null ? String.valueOf(message) : Causes.brief(error))
                .notifying(this::deliver)
                .build();
    }

    static EngineRun start(Map<String, String> settings, Sender sender) {
        EngineRun run = new EngineRun(settings, sender);
        daemon("waybill-embedded", () -> {
            try {
                run.engine.run();
            } finally {
                synchronized (sender) {
                    sender.close();
                }
                run.ended.countDown();
            }
        });
        return run;
    }

    /** Nothing is marked as processed before Kafka has acknowledged the whole batch, so the slot passes nothing unsent. */
    private void deliver(
            List<ChangeEvent<SourceRecord, SourceRecord>> batch,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        List<SourceRecord> events = batch.stream()
                .map(ChangeEvent::value)
                .filter(record -> record.headers().lastWithName(Wire.ID) != null)
                .toList();
        synchronized (sender) {
            // All count as one aggregate: after a refusal, polling takes over.
            for (Sender.Refusal<SourceRecord> refusal :
                    sender.send(events, EngineRun::toKafka, event -> "all").values()) {
                throw new IllegalStateException("Event "
                        + refusal.event().headers().lastWithName(Wire.ID).value() + " has failed. " + refusal.error());
            }
        }
        for (ChangeEvent<SourceRecord, SourceRecord> event : batch) {
            committer.markProcessed(event);
        }
        committer.markBatchFinished();
    }

    private static ProducerRecord<byte[], byte[]> toKafka(SourceRecord event) {
        byte[] payload = org.apache.kafka.common.utils.Utils.toArray(
                event.value() instanceof ByteBuffer buffer ? buffer : ByteBuffer.wrap((byte[]) event.value()));
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(event.topic(), event.key().toString().getBytes(UTF_8), payload);
        event.headers()
                .forEach(header -> record.headers()
                        .add(header.key(), header.value().toString().getBytes(UTF_8)));
        return record;
    }

    @Override
    public void pollingStarted() {
        streaming = true;
    }

    Connector.State state() {
        if (retiring) {
            return Connector.State.STARTING;
        }
        return ended.getCount() == 0
                ? Connector.State.FAILED
                : streaming ? Connector.State.RUNNING : Connector.State.STARTING;
    }

    String failure() {
        return failure;
    }

    boolean isRetired() {
        return retiring && ended.getCount() == 0;
    }

    /** In the background, and again and again: the engine refuses to close while its task starts. */
    void retire() {
        if (retiring) {
            return;
        }
        retiring = true;
        daemon("waybill-embedded-stop", () -> {
            for (Duration pause = Duration.ZERO; !awaitEnd(pause); pause = Duration.ofMillis(200)) {
                try {
                    engine.close();
                } catch (IOException | RuntimeException e) {
                    log.debug("The engine cannot be closed yet", e);
                }
            }
        });
    }

    boolean awaitEnd(Duration limit) {
        try {
            return ended.await(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private static void daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
