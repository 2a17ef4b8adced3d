package dev.waybill.internal.cli;

import dev.waybill.internal.operations.Events;
import dev.waybill.internal.wire.Wire;
import dev.waybill.operations.EventState;
import dev.waybill.operations.FailedEvent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "failed", description = "Lists the events that Kafka has refused.")
final class FailedCommand extends Subcommand {
    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "At most this many, up to 1000. Default: ${DEFAULT-VALUE}.")
    private int limit = 100;

    @Override
    public Integer call() {
        List<FailedEvent> failed = root().operations().failed(limit(limit));
        root().print(
                        Map.of("failed", failed),
                        () -> terminal()
                                .table(
                                        failed,
                                        "ID TYPE AGGREGATE SEQUENCE BYTES ATTEMPTS HELD ERROR",
                                        event -> List.of(
                                                event.id(),
                                                event.type(),
                                                event.aggregateType() + " " + event.aggregateId(),
                                                event.sequence(),
                                                event.bytes(),
                                                event.attempts(),
                                                event.held(),
                                                event.lastError())));
        return 0;
    }

    @Command(name = "retry", description = "Has the relay try a failed event again now.")
    int retry(
            @Parameters(paramLabel = "EVENT_ID") UUID id,
            @Option(
                            names = "--payload",
                            paramLabel = "FILE",
                            description =
                                    "Send this file's bytes in place of the payload. The outbox keeps the original.")
                    @Nullable
                    Path file,
            @Mixin Confirmation confirmation)
            throws IOException {
        if (file == null) {
            root().operations().retry(id, confirm(confirmation, id, "will be tried again."));
        } else {
            try (InputStream in = Files.newInputStream(file)) {
                byte[] payload = in.readNBytes(Wire.MAX_EVENT_BYTES + 1);
                if (payload.length > Wire.MAX_EVENT_BYTES) {
                    throw new IllegalArgumentException(
                            file + " is larger than the limit of " + Wire.MAX_EVENT_BYTES + " bytes.");
                }
                root().operations()
                        .retry(
                                id,
                                payload,
                                confirm(
                                        confirmation,
                                        id,
                                        "will be sent with another payload, of " + payload.length + " bytes."));
            }
        }
        return done("The relay will try event " + id + " again.");
    }

    @Command(
            name = "discard",
            description = "Sends a marker in place of a failed event, so that what waits behind it can follow.")
    int discard(@Parameters(paramLabel = "EVENT_ID") UUID id, @Mixin Confirmation confirmation) throws IOException {
        root().operations()
                .discard(
                        id,
                        confirm(confirmation, id, "will never reach its consumers. They get a marker in its place."));
        return done("The relay will send a marker for event " + id + ".");
    }

    private String confirm(Confirmation confirmation, UUID id, String fate) throws IOException {
        Events.Summary event = new Events(root().db())
                .search(new Events.Query(id, null, null, null, EventState.FAILED, null, 1)).events().stream()
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "Event " + id + " is not a failed event. See: waybill failed"));
        return confirmation.ask(
                terminal(),
                List.of(event.type() + " #" + event.sequence() + " of " + event.aggregateType() + " "
                        + event.aggregateId() + " " + fate));
    }
}
