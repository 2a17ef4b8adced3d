package dev.waybill.internal.inbox;

import dev.waybill.internal.Causes;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why one event cannot be applied. */
record Obstacle(Reason reason, @Nullable String error, boolean retry) {
    private static final int MAX_ERROR_LENGTH = 4000;

    static final Obstacle WAITING = new Obstacle(Reason.WAITING, null, false);

    static Obstacle unreadable(String why) {
        return new Obstacle(Reason.UNREADABLE, why, false);
    }

    /** Each cause with its first frames, cut to a length and to characters that the table takes. */
    static Obstacle failed(Throwable failure, boolean retry) {
        String error = Causes.of(failure)
                .map(cause -> Causes.oneLine(cause.toString())
                        + Stream.of(cause.getStackTrace())
                                .limit(4)
                                .map(frame -> "\n  at " + Causes.oneLine(frame.toString()))
                                .collect(Collectors.joining()))
                .collect(Collectors.joining("\nCaused by: "));
        return new Obstacle(Reason.FAILED, error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH)), retry);
    }
}
