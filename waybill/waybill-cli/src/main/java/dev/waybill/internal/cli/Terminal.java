package dev.waybill.internal.cli;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a command gets its surroundings and puts its words. Results go to {@code out}; previews, progress and errors to {@code err}. */
public record Terminal(
        Map<String, String> environment, BufferedReader in, PrintWriter out, PrintWriter err, boolean interactive) {

    /** Event data must not reach the terminal as control codes. */
    static String plain(@Nullable Object value) {
        return value == null
                ? "-"
                : value.toString().replaceAll("[\\p{Cc}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069]", " ");
    }

    void line(String text) {
        out.println(plain(text));
    }

    void field(String name, String value) {
        line(String.format(Locale.ROOT, "%-14s%s", name, value));
    }

    <T> void table(List<T> items, String headings, Function<T, List<?>> cells) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of(headings.split(" ", -1))));
        items.forEach(
                item -> rows.add(cells.apply(item).stream().map(Terminal::plain).toList()));
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : rows) {
            out.println(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(Collectors.joining("  "))
                    .stripTrailing());
        }
    }

    /** Shows at most one message a second, and none for work that takes less. */
    Consumer<String> progress() {
        AtomicLong last = new AtomicLong(System.nanoTime());
        return message -> {
            if (System.nanoTime() - last.get() > TimeUnit.SECONDS.toNanos(1)) {
                last.set(System.nanoTime());
                err.println("... " + plain(message));
            }
        };
    }

    static String bytes(long bytes) {
        return bytes < 10_000
                ? bytes + " B"
                : bytes < 10_000_000
                        ? bytes / 1000 + " kB"
                        : bytes < 10_000_000_000L ? bytes / 1_000_000 + " MB" : bytes / 1_000_000_000 + " GB";
    }

    static String seconds(double seconds) {
        return seconds < 120
                ? String.format(Locale.ROOT, "%.1f s", seconds)
                : seconds < 7200
                        ? (long) seconds / 60 + " min"
                        : seconds < 172_800 ? (long) seconds / 3600 + " h" : (long) seconds / 86_400 + " days";
    }

    static @Nullable Instant time(@Nullable Instant instant) {
        return instant == null ? null : instant.truncatedTo(ChronoUnit.MILLIS);
    }
}
