package dev.waybill.internal.relay;

import static dev.waybill.internal.relay.PollingRig.eventually;
import static dev.waybill.internal.relay.PollingRig.poll;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.internal.delivery.Lease;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.operations.EventState;
import dev.waybill.operations.FailedEvent;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.operations.Selection;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.TopicTool;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PollingRelayTest {
    @AutoClose
    private final PollingRig rig = new PollingRig();

    private final Outboxed outbox = rig.outbox;
    private final OutboxOperations operations = rig.operations;

    private void awaitProblem(String code, String cause) {
        eventually()
                .untilAsserted(() -> assertThat(operations.status().problems())
                        .anyMatch(problem ->
                                problem.code().equals(code) && problem.detail().contains(cause)));
        assertThat(operations.status().healthy()).isFalse();
    }

    private void awaitDrained() {
        eventually()
                .until(() -> operations.status().undelivered() == 0
                        && operations.status().healthy());
    }

    private UUID failedEvent(String aggregate) {
        UUID id = outbox.publish(aggregate, Outboxed.noise(50_000));
        eventually().until(() -> rig.state(id) == EventState.FAILED);
        return id;
    }

    @Test
    void oneInstanceRelaysAndAnotherTakesOverAtItsShutdown() {
        Relay first = rig.relay();
        eventually().until(first::isLeading);
        Relay second = rig.relay();
        outbox.publishMany(10);
        awaitDrained();
        assertThat(second.isLeading()).isFalse();

        String owner = rig.database.value("select owner from waybill.relay");
        first.close();
        assertThat(rig.database.value("select owner from waybill.relay")).isNotEqualTo(owner);
        outbox.publishMany(10);
        awaitDrained();
        assertThat(outbox.sent()).hasSize(20);
    }

    @Test
    void aLeaseThatIsNotRenewedPassesOn() {
        new Lease(rig.db, Duration.ofSeconds(1), "dead").take();
        String expiry = rig.database.value("select lease_until from waybill.relay");
        eventually().pollInterval(Duration.ofMillis(10)).until(rig.relay()::isLeading);
        assertThat(rig.database.value("select now() > ?::timestamptz", expiry)).isEqualTo("t");
    }

    @Test
    void aMissingTopicIsNamedAndNothingIsLost() {
        rig.relay(Duration.ofMillis(50), new TopicSettings(false, 1, (short) 1));
        UUID id = outbox.publish("A");
        awaitProblem("kafka-setup", outbox.topic() + " does not exist");
        Outboxed other = new Outboxed(rig.database);
        other.kafka().create(other.topic(), 1, Map.of());
        UUID elsewhere = other.publish("A");
        eventually().until(() -> other.sent().contains(elsewhere));
        assertThat(rig.state(id)).isEqualTo(EventState.PENDING);

        outbox.kafka().create(outbox.topic(), 1, Map.of());
        awaitDrained();
        assertThat(outbox.sent()).containsExactly(id);
    }

    @Test
    void aMissingAclIsNamedAndBlamesNoEvent() {
        outbox.kafka().create(outbox.topic(), 1, Map.of());
        AclBinding readOnly = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, outbox.topic(), PatternType.LITERAL),
                new AccessControlEntry("User:ANONYMOUS", "*", AclOperation.READ, AclPermissionType.ALLOW));
        outbox.kafka().admin(admin -> admin.createAcls(List.of(readOnly)).all());
        eventually()
                .until(() -> !outbox.kafka()
                        .admin(admin -> admin.describeAcls(readOnly.toFilter()).values())
                        .isEmpty());
        rig.relay();
        outbox.publishMany(3000);
        awaitProblem("kafka-setup", "TopicAuthorizationException");
        assertThat(operations.failed(10)).isEmpty();

        outbox.kafka()
                .admin(admin -> admin.deleteAcls(List.of(readOnly.toFilter())).all());
        awaitDrained();
        assertThat(outbox.missing()).isEmpty();
        assertThat(outbox.outOfOrder()).isEmpty();
    }

    @Test
    void failedEventsCanBeRetriedCorrectedAndDiscarded() {
        outbox.kafka().create(outbox.topic(), 1, Map.of("max.message.bytes", "10000"));
        rig.relay();
        UUID corrected = failedEvent("A");
        UUID discarded = failedEvent("B");
        UUID behind = outbox.publish("B");
        assertThat(rig.state(behind)).isEqualTo(EventState.HELD);
        assertThat(operations.failed(10))
                .extracting(FailedEvent::id, FailedEvent::held)
                .containsExactly(tuple(corrected, 0L), tuple(discarded, 1L));
        assertThatThrownBy(() -> operations.discard(behind, "ann")).hasMessageContaining("is held");
        assertThatThrownBy(() -> operations.retry(corrected, new byte[1_000_000], "ann"))
                .hasMessageContaining("the limit is");

        operations.retry(corrected, "ann");
        eventually().until(() -> operations.failed(1).get(0).attempts() > 1);
        operations.retry(corrected, "small".getBytes(UTF_8), "ann");
        operations.discard(discarded, "bob");
        awaitDrained();

        assertThat(outbox.records())
                .extracting(
                        record -> TopicTool.header(record, "ce_id"),
                        record -> TopicTool.header(record, "ce_type"),
                        record -> new String(record.value(), UTF_8))
                .containsExactlyInAnyOrder(
                        tuple(corrected.toString(), "Made", "small"),
                        tuple(discarded.toString(), "waybill.discarded", "{}"),
                        tuple(behind.toString(), "Made", "{}"));
        assertThat(outbox.outOfOrder()).isEmpty();
        assertThat(rig.database.count("waybill.outbox where length(payload) = 50000"))
                .isEqualTo(2);
        assertThat(rig.database.column("select actor || ' ' || action from waybill.audit_log order by id"))
                .containsExactly("ann retry", "ann correct", "bob discard");
        assertThat(operations.replay(Selection.ids(corrected, discarded), "ann"))
                .as("replay sends what replaced them")
                .isEqualTo(2);
    }

    @Test
    void smallEventsAndCompressibleOnesPassATopicWithASmallLimit() {
        outbox.kafka().create(outbox.topic(), 1, Map.of("max.message.bytes", "10000"));
        outbox.publish("A", new byte[200_000]);
        outbox.publishMany(2000);
        poll(rig.poller());

        assertThat(outbox.missing()).isEmpty();
        assertThat(outbox.outOfOrder()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void retentionRemovesOnlyOldDeliveredEvents(boolean archive) {
        outbox.kafka().create(outbox.topic(), 1, Map.of("max.message.bytes", "500000"));
        UUID failed = outbox.publish("A", Outboxed.noise(600_000));
        UUID held = outbox.publish("A");
        outbox.publishMany(2500);
        poll(rig.poller());
        UUID pending = outbox.publish("B");

        assertThat(new OutboxRetention(rig.db, Duration.ofDays(7), archive).removeSome())
                .isFalse();
        assertThat(rig.database.count("waybill.outbox")).isEqualTo(2503);
        OutboxRetention retention = new OutboxRetention(rig.db, Duration.ZERO, archive);
        assertThat(List.of(retention.removeSome(), retention.removeSome(), retention.removeSome()))
                .containsExactly(true, true, false);

        assertThat(rig.database.column("select id from waybill.outbox order by position"))
                .containsExactly(failed.toString(), held.toString(), pending.toString());
        assertThat(rig.database.count("waybill.outbox_archive")).isEqualTo(archive ? 2500 : 0);
    }

    @Test
    void replaySendsTheChosenDeliveredEventsInOrder() {
        outbox.kafka().create(outbox.topic(), 1, Map.of());
        UUID a1 = outbox.publish("A");
        Instant middle = Instant.now();
        UUID b1 = outbox.publish("B");
        UUID a2 = outbox.publish("A");
        poll(rig.poller());
        outbox.publish("A");

        operations.replay(Selection.aggregate(outbox.type(), "A"), "ann");
        operations.replay(Selection.between(middle, Instant.now()), "ann");
        operations.replay(Selection.ids(b1), "ann");
        assertThat(operations.replay(Selection.aggregate(outbox.type(), "none"), "ann"))
                .isZero();
        assertThat(outbox.sent()).containsExactly(a1, b1, a2, a1, a2, b1, a2, b1);
    }
}
