package dev.waybill.internal.cli;

import dev.waybill.internal.operations.Events;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads what people type. */
final class Typed {
    private static final Pattern SPAN = Pattern.compile("(?i)(\\d{1,6}) *(s|m|min|h|d)");

    private Typed() {}

    static Duration span(String text) {
        Matcher span = SPAN.matcher(text.strip());
        if (!span.matches()) {
            throw new CommandLine.TypeConversionException("write a length of time as 90s, 15m, 2h or 7d");
        }
        return Duration.of(
                Long.parseLong(span.group(1)),
                switch (Character.toLowerCase(span.group(2).charAt(0))) {
                    case 's' -> ChronoUnit.SECONDS;
                    case 'm' -> ChronoUnit.MINUTES;
                    case 'h' -> ChronoUnit.HOURS;
                    default -> ChronoUnit.DAYS;
                });
    }

    /** Also takes the form in which psql prints a time. */
    static Instant time(String text) {
        if (SPAN.matcher(text.strip()).matches()) {
            return Instant.now().minus(span(text));
        }
        try {
            return OffsetDateTime.parse(text.strip()
                            .replaceFirst(" +", "T")
                            .replace(" ", "")
                            .replaceFirst("(?i)UTC$", "Z")
                            .replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new CommandLine.TypeConversionException(
                    "write how long ago, as 15m or 2h, or a time with its zone, as 2026-03-01T09:30Z or 2026-03-01 10:30+01; without a zone it would be ambiguous");
        }
    }

    static UUID id(String text) {
        return Events.id(text).orElseThrow(() -> new CommandLine.TypeConversionException("an event's ID is a UUID"));
    }
}
