package dev.waybill.internal.relay;

import static dev.waybill.internal.relay.PollingRig.eventually;
import static dev.waybill.internal.relay.PollingRig.poll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.operations.EventState;
import dev.waybill.stack.Commands;
import dev.waybill.stack.Database;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.PostgresBinaries;
import dev.waybill.stack.PostgresServer;
import dev.waybill.stack.TestServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest {
    @AutoClose
    private final PollingRig rig = new PollingRig();

    private final Outboxed outbox = rig.outbox;

    @Test
    void aSlowTransactionNeitherBlocksALaterOneNorIsMissed() throws SQLException {
        Poller poller = rig.poller();
        try (Connection slow = rig.database.dataSource().getConnection()) {
            slow.setAutoCommit(false);
            UUID a = outbox.publish(slow, "A");
            UUID b = outbox.publish("B");
            poll(poller);
            assertThat(outbox.sent()).containsExactly(b);

            slow.commit();
            assertThat(List.of(rig.state(a), rig.state(b))).containsExactly(EventState.PENDING, EventState.DELIVERED);
            assertThat(rig.operations.status().undelivered()).isOne();
            poll(poller);
            assertThat(outbox.sent()).containsExactlyInAnyOrder(a, b);
            assertThat(rig.operations.status().oldestUndeliveredAge()).isZero();
        }
    }

    @Test
    void anIdlePollWritesNothing() {
        Poller poller = rig.poller();
        outbox.publish("A");
        poll(poller);
        String token = rig.database.value("select token from waybill.checkpoint");

        assertThat(poll(poller)).isFalse();
        assertThat(rig.database.value("select token from waybill.checkpoint")).isEqualTo(token);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void concurrentWritersWithRollbacksAndLongTransactionsLoseNothingAndKeepOrder(long seed) throws Exception {
        rig.relay(Duration.ofMillis(2), TopicSettings.DEFAULT);
        Set<UUID> committed = ConcurrentHashMap.newKeySet();
        AtomicInteger transactions = new AtomicInteger();
        ExecutorService pool = Executors.newFixedThreadPool(8);
        List<Callable<Object>> writers = IntStream.range(0, 8)
                .<Callable<Object>>mapToObj(writer -> () -> {
                    Random random = new Random(seed * 100 + writer);
                    try (Connection connection = rig.database.dataSource().getConnection()) {
                        connection.setAutoCommit(false);
                        for (int i = 0; i < (writer == 0 ? 5 : 150); i++) {
                            // Writer 0 gets its transaction ID early, and stays open across many polls.
                            List<UUID> ids = new ArrayList<>();
                            if (writer == 0) {
                                ids.add(outbox.publish(connection, "slow"));
                                int target = Math.min(transactions.get() + 150, 7 * 150);
                                eventually()
                                        .pollInterval(Duration.ofMillis(5))
                                        .until(() -> transactions.get() >= target);
                            }
                            for (int aggregate : random.ints(2, 0, 20).sorted().toArray()) {
                                ids.add(outbox.publish(connection, "a" + aggregate));
                            }
                            if (random.nextInt(10) == 0) {
                                connection.rollback();
                            } else {
                                connection.commit();
                                committed.addAll(ids);
                            }
                            transactions.addAndGet(writer == 0 ? 0 : 1);
                        }
                    }
                    return null;
                })
                .toList();
        for (Future<Object> done : pool.invokeAll(writers)) {
            done.get();
        }
        pool.shutdown();

        eventually().until(() -> rig.operations.status().undelivered() == 0);
        assertThat(new HashSet<>(outbox.sent())).isEqualTo(committed).hasSizeBetween(1500, 2090);
        assertThat(outbox.outOfOrder()).isEmpty();
    }

    @Test
    void aRelayThatWakesAfterLosingItsLeaseMovesTheCheckpointNeitherBackNorTooFar() throws Exception {
        outbox.publishMany(100);
        Semaphore thaw = new Semaphore(50);
        Poller frozen = rig.poller(record -> thaw.acquireUninterruptibly(), RelayObserver.NONE);
        CompletableFuture<Boolean> first = CompletableFuture.supplyAsync(() -> poll(frozen));
        eventually().until(thaw::hasQueuedThreads);
        assertThat(
                        rig.database.count(
                                "pg_stat_activity where datname = current_database() and usename = current_database() and xact_start is not null"))
                .isZero();

        Poller second = rig.poller();
        outbox.publishMany(100);
        eventually().until(() -> !poll(second));
        UUID later = outbox.publish("many-1");
        String checkpoint = rig.database.value("select c::text from waybill.checkpoint c");
        thaw.release(1000);
        first.get();
        poll(frozen);

        assertThat(rig.database.value("select c::text from waybill.checkpoint c"))
                .isEqualTo(checkpoint);
        assertThat(outbox.sent()).hasSize(300);
        assertThat(outbox.missing()).containsExactly(later);
        assertThat(outbox.outOfOrder()).isEmpty();
    }

    @Test
    void aCrashBeforeTheCheckpointResendsOnlyTheUnsavedPageWithTheSameIds() {
        outbox.publishMany(12_000);
        AtomicInteger pages = new AtomicInteger();
        Poller crashing = rig.poller(record -> {}, new RelayObserver() {
            @Override
            public void sent(int events, Duration took) {
                if (pages.incrementAndGet() == 2) {
                    throw new IllegalStateException("crash");
                }
            }
        });
        assertThat(rig.operations.status().undelivered()).isEqualTo(12_000);
        assertThatThrownBy(() -> poll(crashing)).hasMessage("crash");
        assertThat(rig.operations.status().undelivered()).isEqualTo(7000);
        poll(rig.poller());

        List<UUID> sent = outbox.sent();
        assertThat(sent).hasSize(17_000);
        assertThat(new HashSet<>(sent)).hasSize(12_000);
    }

    @Test
    void aPageOfLargeEventsIsBoundedInBytes() {
        IntStream.range(0, 20).forEach(n -> outbox.publish("A", new byte[900_000]));
        List<Integer> pages = new ArrayList<>();
        poll(rig.poller(record -> {}, new RelayObserver() {
            @Override
            public void sent(int events, Duration took) {
                pages.add(events);
            }
        }));
        assertThat(pages).containsExactly(9, 9, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDumpRestoredIntoAnotherClusterLosesNothing(boolean newClusterIsAhead, @TempDir Path folder) throws Exception {
        Path bin = PostgresBinaries.directory();
        org.junit.jupiter.api.Assumptions.assumeTrue(
                Files.exists(bin.resolve("pg_dump")), "this PostgreSQL has no pg_dump");
        try (PostgresServer oldServer = TestServers.newPostgres();
                PostgresServer newServer = TestServers.newPostgres()) {
            oldServer.start();
            newServer.start();
            Database from = oldServer.database("shop");
            Database to = newServer.database("shop");
            (newClusterIsAhead ? to : from)
                    .execute(
                            "do $$ begin for i in 1..2000 loop perform pg_current_xact_id(); commit; end loop; end $$");
            try (PollingRig before = new PollingRig(from, outbox.type())) {
                before.outbox.publishMany(30);
                poll(before.poller());
                before.outbox.publishMany(20);
                from.execute("update waybill.relay set lease_until = now()");
            }
            String dump = folder.resolve("dump").toString();
            to.execute("drop schema waybill");
            assertThat(Commands.run(
                                    List.of(
                                            bin.resolve("pg_dump").toString(),
                                            "-Fc",
                                            "-f",
                                            dump,
                                            oldServer.superuserUri("shop")),
                                    Map.of())
                            .exitCode())
                    .isZero();
            Commands.Result restore = Commands.run(
                    List.of(bin.resolve("pg_restore").toString(), "-d", newServer.superuserUri("shop"), dump),
                    Map.of());
            assertThat(restore.exitCode()).as(restore.output()).isZero();

            try (PollingRig after = new PollingRig(to, outbox.type())) {
                after.outbox.publishMany(10);
                assertThat(after.operations.status().undelivered()).isEqualTo(30);
                after.relay();
                eventually().until(() -> to.count("waybill.audit_log where action = 'restore'") == 1);
                after.outbox.publishMany(5);
                eventually().until(() -> after.operations.status().undelivered() == 0);
                assertThat(after.outbox.sent()).hasSize(65).doesNotHaveDuplicates();
                assertThat(after.outbox.outOfOrder()).isEmpty();
            }
        }
    }
}
