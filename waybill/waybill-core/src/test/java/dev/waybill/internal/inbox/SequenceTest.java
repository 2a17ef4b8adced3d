package dev.waybill.internal.inbox;

import static dev.waybill.internal.inbox.InboxRig.id;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import dev.waybill.Upcaster;
import dev.waybill.operations.Gap;
import dev.waybill.operations.ParkedEvent;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class SequenceTest {
    private static final String LATER = "2026-06-01T00:00:00Z";
    private final InboxRig rig = new InboxRig();

    private List<Gap> gaps() {
        return rig.operations.gaps(1000).stream()
                .filter(gap -> gap.consumer().equals(rig.consumer))
                .toList();
    }

    @Test
    void earlyEventsWaitAndAGapNamesTheMissingNumbers() {
        rig.deliver("A2", "A1", "A6", "A5");
        assertThat(rig.effects()).containsExactly("A1", "A2");
        assertThat(rig.reasons()).containsExactly("A5 EARLY", "A6 EARLY");
        assertThat(gaps())
                .extracting(Gap::firstMissing, Gap::lastMissing, Gap::waitingEventId)
                .containsExactly(tuple(3L, 4L, id("A5")));

        rig.deliver("A4", rig.event("A3", "ce_type", "waybill.discarded"));
        assertThat(rig.effects()).containsExactly("A1", "A2", "A4", "A5", "A6");
        assertThat(gaps()).isEmpty();
    }

    @Test
    void afterASkippedGapAnEventThatStillComesIsNotDropped() {
        rig.deliver("A1", "A3", "A4");
        assertThatThrownBy(() -> rig.operations.skipGap(rig.consumer, id("A4"), "ann"))
                .hasMessageContaining("not the first");
        rig.operations.skipGap(rig.consumer, id("A3"), "ann");
        rig.drain();
        rig.deliver("A2");

        assertThat(rig.effects()).containsExactly("A1", "A3", "A4");
        assertThat(rig.reasons()).containsExactly("A2 CONFLICT");
    }

    @Test
    void aLateJoinerStartsAtTheFirstEventThatItSees() {
        rig.deliver("A7");
        rig.firstSeen = true;
        rig.deliver("A8", "B5", "B7");
        rig.deliver("B4");

        assertThat(rig.effects()).containsExactly("B5", "A7", "A8");
        assertThat(rig.reasons()).containsExactly("B4 CONFLICT", "B7 BEHIND");
    }

    @Test
    void anEventWhoseInboxRowWasPurgedIsStillADuplicate() {
        rig.failOn("B1", new UnsupportedOperationException());
        rig.deliver("A1", "A2", "B1");
        InboxRig.db.call(sql -> new InboxTables(sql, rig.consumer).removeOld(Duration.ofDays(30)));
        assertThat(InboxRig.database.count("waybill.inbox where consumer = ?", rig.consumer))
                .isEqualTo(3);
        InboxRig.db.call(sql -> new InboxTables(sql, rig.consumer).removeOld(Duration.ZERO));
        assertThat(InboxRig.database.column("select event_id from waybill.inbox where consumer = ?", rig.consumer))
                .containsExactly(id("B1").toString());

        rig.deliver("A1", "A2", "A3");
        assertThat(rig.effects()).containsExactly("A1", "A2", "A3");
        assertThat(rig.reasons()).containsExactly("B1 FAILED");
    }

    @Test
    void aReusedSequenceIsAConflictUntilAnOperatorLetsItThrough() {
        UUID restored = UUID.randomUUID();
        rig.deliver("A1", "A2");
        rig.deliver(rig.event("A2", "ce_id", restored.toString(), "ce_time", LATER), rig.event("A3", "ce_time", LATER));
        assertThat(rig.reasons()).containsExactly("A2 CONFLICT", "A3 BEHIND");

        rig.operations.retry(rig.consumer, restored, "ann");
        rig.drain();
        assertThat(rig.effects()).containsExactly("A1", "A2", "A2", "A3");
    }

    @Test
    void twoEventsWithOneSequenceInOneBatchConflict() {
        rig.deliver("A1", rig.event("A1", "ce_id", UUID.randomUUID().toString()));
        assertThat(rig.reasons()).containsExactly("A1 CONFLICT");
    }

    @Test
    void sequencesAreKeptPerSource() {
        rig.deliver("A1", rig.event("A1", "ce_id", UUID.randomUUID().toString(), "ce_source", "other"));
        assertThat(rig.effects()).containsExactly("A1", "A1");
    }

    @Test
    void listHandlersOfDifferentTypesKeepEachAggregatesOrder() {
        rig.lists = true;
        String[] down = {"ce_type", "Down", "ce_payloadversion", "3"};
        rig.deliver("A1", rig.event("A2", down), "B1", "A3", rig.event("B2", down), "C1");

        assertThat(rig.calls).containsExactly(List.of("A1", "B1"), List.of("A2", "B2"), List.of("A3", "C1"));
    }

    @EventType(name = "Up", aggregate = "thing", version = 2)
    record RenamedUp(@AggregateId String key, long number) {}

    @Test
    void aNewerVersionWaitsForNewerCode() {
        rig.deliver(rig.event("A1", "ce_payloadversion", "2"), "A2");
        assertThat(rig.reasons()).containsExactly("A1 TOO_NEW", "A2 BEHIND");

        rig.types = List.of(RenamedUp.class);
        rig.upcasters = List.of(new Upcaster("Up", 1, payload -> payload));
        rig.drain();
        assertThat(rig.effects()).containsExactly("A1", "A2");
    }

    @Test
    void upcastersAreChainedAndAMissingOneIsNamed() {
        rig.upcasters = List.of(Upcaster.json("Down", 2, json -> json.set("number", json.remove("count"))));
        rig.deliver(rig.event("A1", "{\"key\":\"A\",\"n\":1,\"unknown\":[]}".getBytes(UTF_8), "ce_type", "Down"));
        assertThat(rig.parked().get(0).error()).contains("No Upcaster takes version 1 of Down");

        rig.upcasters =
                List.of(rig.upcasters.get(0), Upcaster.json("Down", 1, json -> json.set("count", json.remove("n"))));
        rig.operations.retry(rig.consumer, id("A1"), "ann");
        rig.drain();
        assertThat(rig.effects()).containsExactly("A1");
    }

    private ConsumerRecord<byte[], byte[]> plain(String name, String type) {
        return rig.event(
                name,
                "ce_id",
                null,
                "ce_sequence",
                null,
                "ce_type",
                null,
                "ce_aggregatetype",
                null,
                "id",
                "row-" + name,
                "kind",
                type);
    }

    @Test
    void recordsOfAPlainOutboxAreDeduplicatedAndKeepTheirKeysOrder() {
        rig.deliver(plain("Z1", "Up"));
        assertThat(rig.parked().get(0).error()).contains("type-header");

        rig.typeHeader = "kind";
        rig.failOn("A1", new UnsupportedOperationException());
        rig.deliver(plain("A1", "Up"), plain("A2", "Down"), plain("B1", "Up"), plain("B1", "Up"), plain("B2", "Other"));
        rig.deliver(plain("A3", "Up"));
        assertThat(rig.effects()).containsExactly("B1");

        rig.trap = event -> {};
        rig.parked().stream()
                .filter(event -> event.reason() != ParkedEvent.Reason.BEHIND)
                .forEach(event -> rig.operations.retry(rig.consumer, event.eventId(), "ann"));
        rig.drain();
        assertThat(rig.effects()).containsExactly("B1", "Z1", "A1", "A2", "A3");
    }

    @Test
    void aLateJoinerWhoseFirstEventIsParkedSkipsNoSequenceAndDoesNotSpin() {
        rig.firstSeen = true;
        rig.failOn("B1", new UnsupportedOperationException());
        rig.deliver(rig.event("A1", (byte[]) null), "A3", "B1", "B3");
        rig.trap = event -> {};
        rig.operations.skip(rig.consumer, id("A1"), "ann");
        rig.operations.retry(rig.consumer, id("B1"), "ann");
        rig.drain();

        assertThat(rig.reasons()).containsExactly("A3 EARLY", "B3 EARLY");
    }
}
