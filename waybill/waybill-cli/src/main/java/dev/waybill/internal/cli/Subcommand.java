package dev.waybill.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.operations.Events;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command directly below {@link Waybill}. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable Waybill root;

    final Waybill root() {
        return requireNonNull(root);
    }

    final Terminal terminal() {
        return root().terminal;
    }

    final int done(String message) {
        root().print(Map.of("result", message), () -> terminal().line(message));
        return 0;
    }

    static int limit(int limit) {
        if (limit < 1 || limit > Events.MAX_PAGE) {
            throw new IllegalArgumentException("--limit must be from 1 to " + Events.MAX_PAGE + ".");
        }
        return limit;
    }
}
