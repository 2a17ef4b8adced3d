package dev.waybill.internal.cli;

import static dev.waybill.internal.cli.Terminal.bytes;
import static dev.waybill.internal.cli.Terminal.seconds;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.internal.operations.Inspector;
import dev.waybill.internal.operations.Overview;
import dev.waybill.operations.Problem;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Whether events flow, why not, and what to do.")
final class StatusCommand extends Subcommand {
    @Option(names = "--watch", description = "Look again every 2 s, until Ctrl-C. With --json, one object a line.")
    private boolean watch;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try {
            root().db();
        } catch (SqlFailure unreachable) {
            // The overview says so, along with what Connect and Kafka can tell.
        }
        try (Inspector inspector = new Inspector(root().pipeline(root().uncheckedDb()))) {
            while (true) {
                Overview overview = inspector.inspect();
                root().print(overview, () -> show(overview));
                if (!watch || terminal().out().checkError()) {
                    return overview.relay() == null ? Waybill.NO_DATABASE : overview.healthy() ? 0 : Waybill.PROBLEM;
                }
                Thread.sleep(2000);
            }
        }
    }

    private void show(Overview overview) {
        Terminal terminal = terminal();
        if (watch) {
            terminal.out().print(terminal.interactive() ? "\033[H\033[2J" : "\n");
        }
        terminal.line(overview.verdict());
        terminal.line("");
        Optional.ofNullable(overview.relay()).ifPresent(relay -> {
            terminal.field(
                    "Relay",
                    relay.active() + " (source " + relay.source() + ", mode "
                            + requireNonNullElse(relay.mode(), "unknown")
                            + (relay.leaseHolder() == null ? ")" : ", run by " + relay.leaseHolder() + ")"));
            terminal.field(
                    "Undelivered",
                    relay.undelivered()
                            + (relay.undelivered() == 0
                                    ? ""
                                    : ", the oldest for " + seconds(relay.oldestUndeliveredSeconds()))
                            + "; failed " + relay.failed());
            Optional.ofNullable(relay.probeMillis()).ifPresent(millis -> terminal.field("Probe", millis + " ms"));
            terminal.field(
                    "Transactions",
                    Optional.ofNullable(overview.oldestTransaction())
                            .map(open -> "the oldest is open for " + seconds(open.seconds()) + " (process " + open.pid()
                                    + ", " + open.user() + ")")
                            .orElse("none open"));
        });
        Optional.ofNullable(overview.connector())
                .ifPresent(connector -> terminal.field(
                        "Connector",
                        connector.name() + " " + connector.connector() + ", task " + connector.task()
                                + (connector.error() == null ? "" : ": " + connector.error())));
        Optional.ofNullable(overview.slot())
                .ifPresent(slot -> terminal.field(
                        "Slot",
                        slot.name() + (slot.active() ? " active, " : " inactive, ") + slot.walStatus() + ", lag "
                                + bytes(slot.lagBytes()) + ", retained " + bytes(slot.retainedBytes())
                                + Optional.ofNullable(slot.safeWalBytes())
                                        .map(safe -> ", safe " + bytes(safe))
                                        .orElse("")
                                + Optional.ofNullable(slot.secondsLeft())
                                        .map(left -> " (" + seconds(left) + " at the present WAL rate)")
                                        .orElse("")));
        terminal.field(
                "Kafka",
                Optional.ofNullable(overview.kafkaReachable())
                        .map(up -> up ? "reachable" : "unreachable")
                        .orElse("not checked: give --kafka"));
        for (Overview.ConsumerState consumer : overview.consumers()) {
            terminal.field(
                    "Consumer",
                    consumer.name() + ": lag " + Terminal.plain(consumer.lag()) + ", members "
                            + Terminal.plain(consumer.members())
                            + Optional.ofNullable(consumer.inbox())
                                    .map(inbox -> "; parked: " + inbox.failed() + " failed, " + inbox.behind()
                                            + " behind, " + inbox.early() + " early; gaps " + inbox.gaps())
                                    .orElse("; its inbox is in another database"));
        }
        for (Problem problem : overview.problems()) {
            terminal.line("");
            terminal.line((problem.warning() ? "Warning [" : "Problem [") + problem.code() + "] " + problem.detail());
            terminal.line("  " + problem.remedy());
        }
    }
}
