package dev.waybill.internal.cli;

import dev.waybill.internal.operations.Events;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "events", description = "Searches the outbox, newest first. With --id, shows the payload too.")
final class EventsCommand extends Subcommand {
    @Option(names = "--id", paramLabel = "EVENT_ID", description = "One event.")
    private @Nullable UUID id;

    @Option(names = "--aggregate-id", paramLabel = "ID", description = "Events of this aggregate.")
    private @Nullable String aggregateId;

    @Option(
            names = "--aggregate-type",
            paramLabel = "TYPE",
            description = "Events of aggregates of this type, such as order.")
    private @Nullable String aggregateType;

    @Option(names = "--type", paramLabel = "NAME", description = "Events of this name, such as OrderCreated.")
    private @Nullable String type;

    @Option(names = "--state", paramLabel = "STATE", description = "pending, delivered, failed or held.")
    private @Nullable String state;

    @Option(names = "--before", paramLabel = "POSITION", description = "The next page.")
    private @Nullable Long before;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "At most this many, up to 1000. Default: ${DEFAULT-VALUE}.")
    private int limit = 20;

    record Result(List<Events.Summary> events, @Nullable Long next, Events.@Nullable Content content) {}

    @Override
    public Integer call() {
        Events.Query query = new Events.Query(
                id, aggregateType, aggregateId, type, state == null ? null : Events.state(state), before, limit(limit));
        Events events = new Events(root().db());
        Events.Page page = events.search(query);
        Events.Content content = id == null ? null : events.content(id).orElse(null);
        root().print(new Result(page.events(), page.next(), content), () -> {
            terminal()
                    .table(
                            page.events(),
                            "ID WRITTEN TYPE AGGREGATE SEQUENCE STATE",
                            event -> Arrays.asList(
                                    event.id(),
                                    Terminal.time(event.time()),
                                    event.type(),
                                    event.aggregateType() + " " + event.aggregateId(),
                                    event.sequence(),
                                    event.state()));
            if (content != null) {
                terminal().field("Headers", content.headers().toString());
                terminal().field("Payload", content.payload() + (content.truncated() ? " ..." : ""));
            }
            if (page.next() != null) {
                terminal().err().println("For more: --before " + page.next());
            }
        });
        return 0;
    }
}
