package dev.waybill.internal.cli;

import dev.waybill.internal.operations.DeliveryReport;
import dev.waybill.internal.operations.Recovery;
import dev.waybill.operations.DeliveryStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "recover", description = "Repairs the slot and the connector, and resends what CDC may have skipped.")
final class RecoverCommand extends Subcommand {
    @Option(
            names = "--drop-abandoned",
            description = "Instead, drop the slots that another relay mode has left behind.")
    private boolean dropAbandoned;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "3m",
            description = "How long to wait for CDC. Default: ${DEFAULT-VALUE}.")
    private Duration timeout = Duration.ZERO;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (dropAbandoned) {
            List<String> slots = root().db().call(DeliveryReport::abandonedSlots);
            return slots.isEmpty()
                    ? done("There is no abandoned slot.")
                    : done("Dropped "
                            + root().operations()
                                    .dropAbandonedSlots(confirmation.ask(
                                            terminal(), List.of("These slots will be dropped: " + slots)))
                            + ".");
        }
        Recovery recovery = new Recovery(root().pipeline(root().db()));
        DeliveryStatus status = recovery.run(
                confirmation.ask(terminal(), recovery.preview()),
                timeout,
                terminal().progress());
        return done(
                status.activeRelay().equals("polling")
                        ? "Every event is delivered. CDC resumes when the application starts."
                        : "CDC delivers again, and the break is covered.");
    }
}
