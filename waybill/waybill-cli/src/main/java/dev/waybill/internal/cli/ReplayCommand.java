package dev.waybill.internal.cli;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.operations.Replay;
import dev.waybill.operations.Selection;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Sends delivered events again, in order and with their IDs. Inboxes that have them ignore them.")
final class ReplayCommand extends Subcommand {
    @Option(names = "--since", paramLabel = "TIME", description = "Written from then on: 2h, 7d, or 2026-03-01T09:30Z.")
    private @Nullable Instant since;

    @Option(names = "--until", paramLabel = "TIME", description = "Written before then.")
    private @Nullable Instant until;

    @Option(names = "--aggregate-type", paramLabel = "TYPE", description = "Of aggregates of this type.")
    private @Nullable String aggregateType;

    @Option(names = "--aggregate-id", paramLabel = "ID", description = "Of this aggregate.")
    private @Nullable String aggregateId;

    @Option(names = "--id", paramLabel = "EVENT_ID", split = ",", description = "These events; may be repeated.")
    private List<UUID> ids = new ArrayList<>();

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    public Integer call() throws IOException {
        Selection selection = new Selection(since, until, aggregateType, aggregateId, ids);
        Db db = root().db();
        Replay replay = new Replay(db, root().pipeline(db).requireKafka(), TopicSettings.DEFAULT);
        long events = replay.find(selection).events();
        Consumer<String> progress = terminal().progress();
        long sent = events == 0
                ? 0
                : replay.run(
                        selection,
                        confirmation.ask(
                                terminal(), List.of(events + " delivered events match, and will be sent again.")),
                        count -> progress.accept(count + " of " + events));
        root().print(
                        Map.of("replayed", sent),
                        () -> terminal()
                                .line(events == 0 ? "No delivered event matches." : "Replayed " + sent + " events."));
        return 0;
    }
}
