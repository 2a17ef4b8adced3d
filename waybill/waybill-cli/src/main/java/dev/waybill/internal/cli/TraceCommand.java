package dev.waybill.internal.cli;

import dev.waybill.internal.operations.Events;
import dev.waybill.internal.operations.Trace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "trace",
        description = "Follows an event, or an aggregate's last 100, from the outbox through Kafka into the inboxes.")
final class TraceCommand extends Subcommand {
    @Parameters(paramLabel = "EVENT_ID|AGGREGATE_ID")
    private String id = "";

    @Option(names = "--inbox", paramLabel = "URL", description = "A consumer's database; may be repeated.")
    private List<String> inboxes = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        List<Trace.Timeline> timelines =
                new Trace(root().pipeline(root().db()), root().inboxes(inboxes), Duration.ofSeconds(30)).follow(id);
        if (timelines.isEmpty()) {
            throw new IllegalStateException("No retained event or aggregate has the ID " + id + ".");
        }
        root().print(
                        Map.of("events", timelines),
                        () -> timelines.forEach(timeline -> {
                            Events.Summary event = timeline.event();
                            terminal()
                                    .line(timeline.id()
                                            + (event == null
                                                    ? "  not in this outbox"
                                                    : "  " + event.type() + "  " + event.aggregateType() + " "
                                                            + event.aggregateId() + " #" + event.sequence()));
                            timeline.steps()
                                    .forEach(step -> terminal()
                                            .line(String.format(
                                                    Locale.ROOT,
                                                    "  %-10s%-26s%s",
                                                    step.step(),
                                                    Terminal.plain(Terminal.time(step.at())),
                                                    step.detail())));
                        }));
        return 0;
    }
}
