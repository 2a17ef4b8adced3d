package dev.waybill.internal.inbox;

import static dev.waybill.internal.inbox.InboxRig.id;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.operations.ParkedEvent;
import dev.waybill.operations.Problem;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParkingTest {
    private final InboxRig rig = new InboxRig();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailureHoldsBackOnlyItsAggregateAndCostsOthersOneRetry(boolean lists) {
        rig.lists = lists;
        rig.failOn("A1", new IllegalStateException("no"));
        rig.deliver("B1", "C1", "A1", "A2", "B2");

        assertThat(rig.effects()).containsExactly("B1", "C1", "B2");
        assertThat(rig.reasons()).containsExactly("A1 FAILED", "A2 BEHIND");
        assertThat(rig.calls.stream().flatMap(List::stream).filter("B1"::equals))
                .hasSize(2);
        assertThat(rig.parked().get(0)).satisfies(parked -> {
            assertThat(parked.attempts()).isEqualTo(3);
            assertThat(parked.retryAt()).isNull();
            assertThat(parked.error()).contains("IllegalStateException: no");
            assertThat(parked.origin()).isEqualTo("things/0@2");
        });
        assertThatThrownBy(() -> rig.operations.skip(rig.consumer, id("A2"), "ann"))
                .hasMessageContaining("only waits");

        rig.trap = event -> {};
        rig.deliver("A3", "A1");
        assertThat(rig.effects()).hasSize(3);
        rig.operations.retry(rig.consumer, id("A1"), "ann");
        rig.drain();
        assertThat(rig.effects()).endsWith("A1", "A2", "A3");
        assertThat(rig.parked()).isEmpty();
    }

    @Test
    void aRetryWaitsForItsDelay() {
        rig.retryDelay = Duration.ofHours(1);
        rig.failOn("A1", new IllegalStateException());
        rig.deliver("A1");

        assertThat(rig.parked().get(0).attempts()).isOne();
        assertThat(rig.parked().get(0).retryAt())
                .isBetween(Instant.now().plusSeconds(1790), Instant.now().plusSeconds(3600));
    }

    @Test
    void anExceptionNotWorthRetryingWaitsAtOnceAndASkipLetsTheRestFollow() {
        rig.failOn("A1", new IllegalStateException(new UnsupportedOperationException()));
        rig.deliver("A1", "A2");
        assertThat(rig.calls).hasSize(2);

        rig.operations.skip(rig.consumer, id("A1"), "ann");
        rig.deliver("A1", "A3");
        assertThat(rig.effects()).containsExactly("A2", "A3");
        assertThat(InboxRig.database.column(
                        "select actor || ' ' || action from waybill.audit_log where detail like ?",
                        "%" + rig.consumer + ",%"))
                .containsExactly("ann skip-parked");
    }

    @Test
    void aFailureOfTheCommitOrASwallowedSqlErrorIsTracedToItsEvent() {
        InboxRig.db.execute("create table once (n int unique deferrable initially deferred)");
        rig.trap = event -> {
            if (event.equals("B1")) {
                InboxRig.transaction.get().execute("insert into once values (1), (1)");
            } else if (event.equals("D1")) {
                assertThatThrownBy(() -> InboxRig.transaction.get().execute("select 1 / 0"))
                        .isInstanceOf(SqlFailure.class);
            }
        };
        rig.deliver("A1", "B1", "C1", "D1");

        assertThat(rig.effects()).containsExactly("A1", "C1");
        assertThat(rig.reasons()).containsExactly("B1 FAILED", "D1 FAILED");
    }

    @Test
    void recordsThatCannotBeReadAreParkedOnceAndTakenForNoDuplicate() {
        var noId = rig.event("A1", "ce_id", null);
        rig.failOn("E1", new IllegalStateException("nul \0 half \uD800" + "x".repeat(5_000_000)));
        rig.deliver(
                noId,
                noId,
                rig.event("A1", "ce_id", null),
                rig.event("B1", (byte[]) null),
                rig.event("C1", new byte[] {0, -1, -2}),
                rig.event("D1", "null".getBytes(UTF_8)),
                "E1",
                rig.event("F1", "ce_sequence", "one"),
                rig.event("G1", "ce_time", "9999-12-31T23:59:59-01:00"),
                rig.event("H1", "ce_subject", "\0".repeat(10_000), "nul\0name", "\0"),
                rig.event(
                        "I1",
                        "ce_type",
                        "Other",
                        "ce_subject",
                        wide(1),
                        "ce_source",
                        wide(2),
                        "ce_aggregatetype",
                        wide(3)));

        assertThat(rig.reasons())
                .containsExactlyInAnyOrder(
                        "A0 UNREADABLE",
                        "A0 UNREADABLE",
                        "B1 UNREADABLE",
                        "C1 UNREADABLE",
                        "D1 UNREADABLE",
                        "E1 FAILED",
                        "F0 UNREADABLE",
                        "G0 UNREADABLE");
        assertThat(rig.parked())
                .extracting(ParkedEvent::error)
                .allMatch(error -> error.length() <= 4000)
                .anyMatch(error -> error.contains("no header ce_id"));
        assertThat(rig.effects()).containsExactly("H1");
        assertThat(InboxRig.database.value(
                        "select payload from waybill.parked where consumer = ? and aggregate_id = 'C'", rig.consumer))
                .isEqualTo("\\x00fffe");
    }

    @Test
    void aFaultOfTheNetworkBlamesNoEvent() {
        rig.failOn("A1", new UncheckedIOException(new java.net.ConnectException("refused")));
        assertThatThrownBy(() -> rig.deliver("A1")).hasMessageContaining("refused");
        assertThat(rig.parked()).isEmpty();
    }

    @Test
    void batchesThatDeadlockAreRetriedAndBlameNoEvent() throws Exception {
        InboxRig.db.execute("create table stock as select n from generate_series(1, 2) n");
        CountDownLatch bothLocked = new CountDownLatch(2);
        List<String> failures = new CopyOnWriteArrayList<>();
        rig.trap = event -> {
            try {
                InboxRig.transaction
                        .get()
                        .execute(
                                "select from stock where n = ? for update",
                                event.equals("A1") || event.equals("B2") ? 1 : 2);
            } catch (SqlFailure e) {
                failures.add(e.getMessage());
                throw e;
            }
            bothLocked.countDown();
            await().until(() -> bothLocked.getCount() == 0);
        };

        Function<String, CompletableFuture<Void>> batch = key ->
                CompletableFuture.runAsync(() -> rig.deliver(key + 1, key + 2), work -> new Thread(work).start());
        CompletableFuture.allOf(batch.apply("A"), batch.apply("B")).get();

        assertThat(failures).singleElement().asString().contains("deadlock");
        assertThat(rig.effects()).containsExactlyInAnyOrder("A1", "A2", "B1", "B2");
        assertThat(rig.parked()).isEmpty();
    }

    @Test
    void whenTheWinnerOfTwoThreadsWithOneIdRollsBackTheOtherAppliesIt() throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        CountDownLatch winning = new CountDownLatch(1);
        rig.trap = event -> {
            if (first.getAndSet(false)) {
                winning.countDown();
                await().until(() -> InboxRig.database.count(
                                "pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()")
                        == 1);
                throw new UncheckedIOException(new SocketException("reset"));
            }
        };
        CompletableFuture<Throwable> winner =
                CompletableFuture.supplyAsync(() -> catchThrowable(() -> rig.deliver("A1")));
        winning.await();
        rig.deliver("A1");

        assertThat(winner.get()).hasMessageContaining("reset");
        assertThat(rig.effects()).containsExactly("A1");
    }

    @Test
    void tooManyFailuresPauseTheConsumerButEarlyEventsOnlyRaiseAnAlarm() {
        rig.maxParked = 3;
        rig.deliver("B2", "B3", "B4", "B5");
        rig.failOn("A1", new UnsupportedOperationException());
        rig.deliver("A1", "A2", "A3");
        Inbox inbox = rig.inbox();

        try (Housekeeping housekeeping = new Housekeeping(inbox)) {
            housekeeping.start();
            await().untilAsserted(() -> assertThat(rig.problems())
                    .extracting(Problem::code)
                    .containsExactly("consumer-paused", "sequence-gap", "many-early"));
            assertThat(inbox.accept(List.of(rig.event("C1")))).isFalse();
            rig.operations.skip(rig.consumer, id("A1"), "ann");
            assertThat(inbox.accept(List.of(rig.event("C1")))).isTrue();
            await().untilAsserted(() -> assertThat(rig.effects()).containsExactlyInAnyOrder("A2", "A3", "C1"));
        }
    }

    /** 255 characters of four bytes each, which do not compress. */
    private static String wide(int seed) {
        return new String(new Random(seed).ints(255, 0x20000, 0x2A000).toArray(), 0, 255);
    }

    @Test
    void aParkedEventWhoseNetworkIsDownCostsNoAttemptAndHoldsUpNoOther() {
        rig.retryDelay = Duration.ofHours(1);
        rig.failOn("A1", new IllegalStateException());
        rig.deliver("A1", "B2");
        rig.failOn("A1", new UncheckedIOException(new SocketException("reset")));
        rig.operations.retry(rig.consumer, id("A1"), "ann");
        rig.deliver("B1");

        assertThat(rig.effects()).containsExactly("B1", "B2");
        assertThat(rig.parked()).singleElement().matches(parked -> parked.attempts() == 1 && parked.retryAt() != null);
    }

    @Test
    void aBatchThatTimesOutForItsSizeIsHalved() {
        rig.lists = true;
        rig.trap = event -> {
            if (rig.calls.get(rig.calls.size() - 1).size() > 2) {
                InboxRig.transaction.get().execute("set local statement_timeout = 1; select pg_sleep(5)");
            }
        };
        rig.deliver("A1", "A2", "A3", "A4");

        assertThat(rig.calls).extracting(List::size).containsExactly(4, 2, 2);
        assertThat(rig.effects()).containsExactly("A1", "A2", "A3", "A4");
    }
}
