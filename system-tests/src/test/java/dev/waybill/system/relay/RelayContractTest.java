package dev.waybill.system.relay;

import static dev.waybill.system.relay.RelayRig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.internal.cdc.ConnectorSettings;
import dev.waybill.operations.EventState;
import dev.waybill.operations.Problem;
import dev.waybill.operations.Selection;
import dev.waybill.stack.Checkout;
import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.Outboxed;
import dev.waybill.stack.TopicTool;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every relay mode promises. */
@Execution(ExecutionMode.CONCURRENT)
class RelayContractTest {
    @AutoClose
    private final RelayRig rig = new RelayRig();

    private final Outboxed outbox = rig.outbox;

    private static String describe(ConsumerRecord<byte[], byte[]> record) {
        StringBuilder text = new StringBuilder(record.topic() + "/" + record.partition() + " "
                + Arrays.toString(record.key()) + Arrays.toString(record.value()));
        record.headers()
                .forEach(header ->
                        text.append(' ').append(header.key()).append('=').append(new String(header.value(), UTF_8)));
        return text.toString();
    }

    /** Replay builds records with polling's code, so equality with it makes all three modes equal. */
    @ParameterizedTest
    @ValueSource(strings = {"polling", "connect", "embedded"})
    void earlyEventsAreDeliveredAndRecordsAreTheSameInEveryMode(String mode) {
        outbox.publishMany(20);
        rig.running(mode);
        int handovers = rig.log().size();
        UUID[] ids = {
            outbox.publish("ключ 1", Outboxed.noise(3000)),
            outbox.publish("42", new byte[0]),
            UUID.fromString(rig.database.value(
                    "select waybill.publish(?, 'c', 'Gemächt', '{\"d\":10.10}', '{\"zz\":\"1\",\"b\":\"é\\n\\\"\",\"traceparent\":\"\"}', 7)",
                    outbox.type()))
        };
        eventually().until(() -> rig.operations.status().undelivered() == 0);
        Supplier<List<String>> copies = () -> outbox.records().stream()
                .filter(record -> List.of(ids).contains(UUID.fromString(TopicTool.header(record, "id"))))
                .map(RelayContractTest::describe)
                .toList();
        List<String> relayed = copies.get();
        assertThat(rig.log())
                .as("no handover, so the mode's own path sent them")
                .hasSize(handovers);
        rig.operations.replay(Selection.ids(ids), "test");

        assertThat(relayed).hasSize(3);
        assertThat(copies.get())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(relayed.stream(), relayed.stream()).toList());
        assertThat(outbox.outOfOrder()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"polling", "connect", "embedded"})
    void aRefusedEventHoldsBackOnlyItsAggregateUntilTheLimitIsRaised(String mode) {
        outbox.kafka().create(outbox.topic(), 1, Map.of("max.message.bytes", "200000"));
        rig.running(mode);
        UUID big = outbox.publish("A", Outboxed.noise(300_000));
        List<UUID> behind = List.of(outbox.publish("A"), outbox.publish("A"));
        UUID other = outbox.publish("B");

        rig.awaitProblem("events-failed", "RecordTooLargeException");
        eventually().until(() -> rig.operations.state(other).orElseThrow() == EventState.DELIVERED);
        assertThat(outbox.sent()).contains(other).doesNotContain(big);
        assertThat(behind).allMatch(id -> rig.operations.state(id).orElseThrow() == EventState.HELD);

        outbox.kafka().set(outbox.topic(), "max.message.bytes", "1000000");
        rig.awaitRecovered();
        if (!mode.equals("connect")) {
            // Connect has later records in flight when one is refused; there, the inbox restores the order.
            assertThat(outbox.outOfOrder()).isEmpty();
        }
    }

    @Test
    void changingTheModeLosesNothingAndTheAbandonedSlotsCanBeDropped() {
        for (String mode : List.of("polling", "embedded", "connect")) {
            rig.running(mode);
            outbox.publishMany(20);
            rig.stop();
            outbox.publishMany(20);
        }
        rig.running("polling");
        assertThat(outbox.outOfOrder()).isEmpty();
        assertThat(rig.operations.status().problems())
                .extracting(Problem::code)
                .containsExactly("slot-abandoned", "slot-abandoned");
        assertThatThrownBy(() -> rig.operations.dropAbandonedSlots("test")).hasMessageContaining("still reads");

        rig.connect("DELETE", "", "");
        eventually().ignoreExceptions().untilAsserted(() -> rig.operations.dropAbandonedSlots("test"));
        assertThat(rig.database.count("pg_replication_slots where database = current_database()"))
                .isZero();
    }

    @Test
    void theShippedConnectorFilesHaveTheRecommendedSettings() {
        for (String service : List.of("order-service", "inventory-service")) {
            assertThat(ConnectorFile.read(Checkout.file("connectors/" + service + ".json"))
                            .config())
                    .containsAllEntriesOf(ConnectorSettings.recommended())
                    .hasEntrySatisfying(
                            "database.password",
                            password -> assertThat(password).startsWith("${env:"));
        }
    }
}
