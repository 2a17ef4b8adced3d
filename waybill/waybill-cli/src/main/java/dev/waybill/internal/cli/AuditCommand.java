package dev.waybill.internal.cli;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.operations.Audit;
import dev.waybill.internal.operations.AuditReport;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Compares the outbox with what Kafka holds and what consumers have applied.")
final class AuditCommand extends Subcommand {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "From when: 2h, 7d, or 2026-03-01T09:30Z. Default: all retained events.")
    private Instant since = Instant.EPOCH;

    @Option(
            names = "--inbox",
            paramLabel = "URL",
            description =
                    "A consumer's database; may be repeated. Consumers in the outbox's own database are always checked.")
    private List<String> inboxes = new ArrayList<>();

    @Option(names = "--repair", description = "Resend the events that are missing or unapplied.")
    private boolean repair;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    record Result(
            boolean sound,
            @com.fasterxml.jackson.annotation.JsonUnwrapped AuditReport report,
            long resent) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        Db db = root().db();
        Audit audit = new Audit(
                root().pipeline(db),
                Stream.concat(Stream.of(db), root().inboxes(inboxes).stream()).toList(),
                since,
                terminal().progress());
        AuditReport report = audit.run();
        if (!root().json()) {
            show(report);
        }
        long resent = repair && audit.repairable() > 0
                ? audit.repair(confirmation.ask(
                        terminal(),
                        List.of(audit.repairable() + " events will be sent again, with their original IDs.")))
                : 0;
        root().print(new Result(report.sound(), report, resent), () -> {
            if (audit.repairable() > 0) {
                terminal()
                        .line(
                                repair
                                        ? "Resent " + resent + " events."
                                        : "To resend what is missing: waybill audit --repair");
            }
        });
        return report.sound() || (repair && report.altered().count() == 0) ? 0 : Waybill.PROBLEM;
    }

    private void show(AuditReport report) {
        terminal()
                .line((report.sound() ? "OK: " : "PROBLEM: ") + report.events() + " events compared with "
                        + report.records() + " records.");
        terminal().field("Duplicates", report.duplicates() + " (inboxes ignore them)");
        terminal().field("In flight", Long.toString(report.inFlight()));
        terminal().field("Failed, held", Long.toString(report.failedOrHeld()));
        terminal().field("Expired", report.expired() + " (past the topic's retention)");
        list("Missing", report.missing());
        list("Altered", report.altered());
        list("Out of order", report.outOfOrder());
        list("Unapplied", report.unapplied());
        list("Parked", report.parked());
    }

    private void list(String kind, AuditReport.Named named) {
        terminal()
                .field(
                        kind,
                        named.count()
                                + (named.count() > named.events().size()
                                        ? ", of which the first "
                                                + named.events().size() + ":"
                                        : ""));
        named.events()
                .forEach(event -> terminal()
                        .line("  " + event.id() + "  " + event.aggregateType() + " " + event.aggregateId() + " #"
                                + event.sequence() + (event.consumer() == null ? "" : "  at " + event.consumer())));
    }
}
