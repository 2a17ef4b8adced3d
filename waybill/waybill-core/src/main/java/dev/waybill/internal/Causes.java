package dev.waybill.internal;

import java.util.Objects;
import java.util.stream.Stream;

/** Reads chains of exceptions. */
public final class Causes {
    private static final int MAX_DEPTH = 20;

    private Causes() {}

    public static Stream<Throwable> of(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_DEPTH);
    }

    /** The deepest cause, on one line. */
    public static String brief(Throwable failure) {
        Throwable root = of(failure).reduce(failure, (outer, inner) -> inner);
        return oneLine(root.getClass().getSimpleName() + (root.getMessage() == null ? "" : ": " + root.getMessage()));
    }

    /** Text from elsewhere, made safe for a log line or a text column. */
    public static String oneLine(String text) {
        return text.substring(0, Math.min(text.length(), 1000)).replaceAll("[\\p{Cc}\\p{Cs}]+", " ");
    }
}
