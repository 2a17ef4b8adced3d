package dev.waybill.internal.operations;

import dev.waybill.internal.Causes;
import org.jspecify.annotations.Nullable;

/** The result of one of the doctor's checks. */
public record Finding(
        String check, Level level, String detail, @Nullable String remedy) {

    public enum Level {
        OK,
        WARNING,
        PROBLEM
    }

    /** The detail states what was seen, so it reads right whether or not the check passes. */
    static Finding of(String check, boolean passes, Level otherwise, String detail, String remedy) {
        return new Finding(check, passes ? Level.OK : otherwise, Causes.oneLine(detail), passes ? null : remedy);
    }
}
