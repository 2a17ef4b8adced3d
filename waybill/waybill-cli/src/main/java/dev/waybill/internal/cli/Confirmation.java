package dev.waybill.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that changes something. */
final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            order = 80,
            description = "Do it without asking.")
    private boolean yes;

    @Option(
            names = "--actor",
            order = 81,
            paramLabel = "NAME",
            description = "The name for the audit log. Default: your login name.")
    private @Nullable String actor;

    /** Shows the preview, and returns the actor's name if the user agrees. */
    String ask(Terminal terminal, List<String> preview) throws IOException {
        preview.forEach(line -> terminal.err().println(Terminal.plain(line)));
        if (!yes) {
            terminal.err().print("Go on? [y/N] ");
            terminal.err().flush();
            if (!requireNonNullElse(terminal.in().readLine(), "").strip().matches("(?i)y|yes")) {
                throw new IllegalArgumentException("Nothing was changed. Answer y, or pass --yes.");
            }
        }
        return requireNonNullElse(actor, System.getProperty("user.name") + " (cli)");
    }
}
