package dev.waybill.internal.cli;

import dev.waybill.internal.inbox.InboxReport;
import dev.waybill.internal.inbox.JdbcInboxOperations;
import dev.waybill.operations.Gap;
import dev.waybill.operations.ParkedEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "parked", description = "Lists the events that this database's consumers have parked, and their gaps.")
final class ParkedCommand extends Subcommand {
    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "At most this many, up to 1000. Default: ${DEFAULT-VALUE}.")
    private int limit = 100;

    /** Which parked events a command means. */
    static final class Target {
        @Parameters(paramLabel = "EVENT_ID", arity = "0..*")
        private List<UUID> ids = new ArrayList<>();

        @Option(names = "--all", description = "Every event that the command applies to, up to 10,000 at a time.")
        private boolean all;

        @Option(names = "--consumer", paramLabel = "NAME", description = "Only at this consumer.")
        private @Nullable String consumer;

        @Mixin
        private Confirmation confirmation = new Confirmation();
    }

    private record Item(String consumer, UUID id, String description) {}

    private interface Change {
        void apply(String consumer, UUID id, String actor);
    }

    record Listing(List<ParkedEvent> parked, List<Gap> gaps) {}

    private JdbcInboxOperations operations() {
        return new JdbcInboxOperations(root().db());
    }

    @Override
    public Integer call() {
        Listing listing =
                new Listing(operations().parked(limit(limit)), operations().gaps(limit));
        root().print(listing, () -> {
            terminal()
                    .table(
                            listing.parked(),
                            "CONSUMER ID TYPE AGGREGATE SEQUENCE REASON ATTEMPTS NEXT_TRY ERROR",
                            event -> Arrays.asList(
                                    event.consumer(),
                                    event.eventId(),
                                    event.type(),
                                    event.aggregateType() + " " + event.aggregateId(),
                                    event.sequence(),
                                    event.reason().name().toLowerCase(Locale.ROOT),
                                    event.attempts(),
                                    Terminal.time(event.retryAt()),
                                    Optional.ofNullable(event.error())
                                            .flatMap(error -> error.lines().findFirst())
                                            .orElse(null)));
            listing.gaps()
                    .forEach(gap -> terminal()
                            .line("Gap: " + InboxReport.describe(gap) + " Event " + gap.waitingEventId() + " waits."));
        });
        return 0;
    }

    @Command(
            name = "retry",
            description = "Has the consumer try parked events again now. A conflict is applied despite its sequence.")
    int retry(@Mixin Target target) throws IOException {
        return change(target, failures(target), "will be tried again", operations()::retry);
    }

    @Command(name = "skip", description = "Drops parked events for good, so that what waits behind them can follow.")
    int skip(@Mixin Target target) throws IOException {
        return change(target, failures(target), "will never be applied", operations()::skip);
    }

    @Command(name = "skip-gap", description = "Goes on without the events that are missing before the given ones.")
    int skipGap(@Mixin Target target) throws IOException {
        Stream<Item> gaps = operations().gaps(target.all ? 10_000 : 100_000).stream()
                .map(gap -> new Item(gap.consumer(), gap.waitingEventId(), InboxReport.describe(gap)));
        return change(target, gaps, "will be applied without what is missing", operations()::skipGap);
    }

    private Stream<Item> failures(Target target) {
        return operations().failures(target.ids, target.consumer, 10_000).stream()
                .map(event -> new Item(
                        event.consumer(),
                        event.eventId(),
                        event.type() + " #" + event.sequence() + " of " + event.aggregateType() + " "
                                + event.aggregateId() + ", at " + event.consumer()));
    }

    private int change(Target target, Stream<Item> candidates, String fate, Change change) throws IOException {
        if (target.all != target.ids.isEmpty()) {
            throw new IllegalArgumentException("Give event IDs, or --all.");
        }
        List<Item> items = candidates
                .filter(item -> (target.all || target.ids.contains(item.id()))
                        && (target.consumer == null || target.consumer.equals(item.consumer())))
                .toList();
        for (UUID id : target.ids) {
            List<String> consumers = items.stream()
                    .filter(item -> item.id().equals(id))
                    .map(Item::consumer)
                    .toList();
            if (consumers.size() != 1) {
                throw new IllegalArgumentException(
                        consumers.isEmpty()
                                ? "Event " + id
                                        + " is not parked in this database in a state that allows this. See: waybill parked"
                                : "Event " + id + " is parked at " + consumers + ". Choose one with --consumer.");
            }
        }
        if (items.isEmpty()) {
            return done("There is nothing to do.");
        }
        String outcome = items.size() + (items.size() == 1 ? " event " : " events ") + fate;
        String actor = target.confirmation.ask(
                terminal(),
                Stream.concat(
                                Stream.of(outcome + ":"),
                                items.stream().limit(20).map(item -> "  " + item.id() + "  " + item.description()))
                        .toList());
        Consumer<String> progress = terminal().progress();
        for (int i = 0; i < items.size(); i++) {
            change.apply(items.get(i).consumer(), items.get(i).id(), actor);
            progress.accept(i + 1 + " of " + items.size());
        }
        return done(outcome + ".");
    }
}
