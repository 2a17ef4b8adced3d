package dev.waybill.bench;

import dev.waybill.stack.ConnectWorker;
import dev.waybill.stack.Database;
import dev.waybill.stack.Home;
import dev.waybill.stack.KafkaBroker;
import dev.waybill.stack.Part;
import dev.waybill.stack.Ports;
import dev.waybill.stack.PostgresServer;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import dev.waybill.stack.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The servers, and what every measurement needs of them. */
final class Rig implements AutoCloseable {
    private static final String PASSWORD = UUID.randomUUID().toString();

    final Home home = Home.temporary().atFullSpeed();
    final PostgresServer postgres = new PostgresServer(home, "postgres", Ports.free(), PASSWORD)
            .with("shared_buffers", "1GB")
            .with("max_wal_size", "16GB")
            .with("max_slot_wal_keep_size", "-1")
            .with("checkpoint_timeout", "1h");
    final KafkaBroker broker = new KafkaBroker(home, Ports.free());
    final ConnectWorker worker =
            new ConnectWorker(home, Ports.free(), Ports.free(), broker, Map.of("WAYBILL_TEST_PASSWORD", PASSWORD));
    final TopicTool kafka = TopicTool.of(broker);
    final Results results = new Results();
    final boolean quick;

    @EnableAutoConfiguration
    static class Application {}

    Rig(boolean quick) {
        this.quick = quick;
    }

    void start() {
        broker.launch();
        postgres.start();
        broker.awaitReady();
    }

    int size(int full) {
        return quick ? full / 5 : full;
    }

    /** One run to warm up, and then those that count. */
    <T> List<T> runs(Supplier<T> run) {
        return Stream.generate(run).limit(quick ? 2 : 4).toList().subList(1, quick ? 2 : 4);
    }

    Database newDatabase() {
        return postgres.database(TestServers.unique("db"));
    }

    String newTopic(String aggregateType) {
        kafka.create("outbox.event." + aggregateType, 6, Map.of());
        return "outbox.event." + aggregateType;
    }

    KafkaProducer<byte[], byte[]> newProducer(int lingerMillis) {
        return new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        broker.bootstrap(),
                        "acks",
                        "all",
                        "linger.ms",
                        lingerMillis,
                        "compression.type",
                        "lz4",
                        "batch.size",
                        131_072),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }

    /** A Spring Boot application in which neither library is on unless the settings say so. */
    ConfigurableApplicationContext application(Database database, Map<String, Object> settings, Object... beans) {
        Map<String, Object> all = new HashMap<>(database.springSettings());
        all.putAll(Map.of(
                "spring.kafka.bootstrap-servers",
                broker.bootstrap(),
                "spring.application.name",
                database.name(),
                "waybill.enabled",
                false,
                "namastack.outbox.enabled",
                false));
        all.putAll(settings);
        return new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(all)
                .initializers((org.springframework.context.support.GenericApplicationContext context) ->
                        Stream.of(beans).forEach(bean -> register(context, bean)))
                .run();
    }

    @SuppressWarnings("unchecked")
    private static <T> void register(org.springframework.context.support.GenericApplicationContext context, T bean) {
        context.registerBean((Class<T>) bean.getClass(), () -> bean);
    }

    /** Runs the task for each number on so many threads. */
    static void inParallel(int threads, int from, int count, IntConsumer task) {
        AtomicInteger next = new AtomicInteger(from);
        CompletableFuture.allOf(IntStream.range(0, threads)
                        .mapToObj(thread -> CompletableFuture.runAsync(
                                () -> {
                                    for (int n = next.getAndIncrement(); n < from + count; n = next.getAndIncrement()) {
                                        task.accept(n);
                                    }
                                },
                                work -> new Thread(work).start()))
                        .toArray(CompletableFuture[]::new))
                .join();
    }

    /** Open loop: each task has its own time, whatever became of the earlier ones. Returns those times. */
    static long[] atRate(double perSecond, int from, int count, IntConsumer task) {
        long start = System.nanoTime() + 20_000_000;
        long[] due = IntStream.range(0, count)
                .mapToLong(n -> start + (long) (n * 1e9 / perSecond))
                .toArray();
        inParallel(16, from, count, n -> {
            while (due[n - from] - System.nanoTime() > 0) {
                LockSupport.parkNanos(due[n - from] - System.nanoTime());
            }
            task.accept(n);
        });
        return due;
    }

    static void require(String what, BooleanSupplier condition) {
        if (!Wait.until(Duration.ofMinutes(3), condition)) {
            throw new IllegalStateException("Not within three minutes: " + what);
        }
    }

    @Override
    public void close() {
        List.of(worker, broker, postgres).forEach(Part::kill);
    }
}
