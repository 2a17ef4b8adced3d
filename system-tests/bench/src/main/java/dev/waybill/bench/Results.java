package dev.waybill.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The figures of one run, each as the median of its runs with their spread. */
final class Results {
    record Figure(String measure, String contender, String unit, double median, double min, double max) {}

    final List<Figure> figures = new ArrayList<>();

    void add(String measure, String contender, String unit, List<Double> runs) {
        List<Double> sorted = runs.stream().sorted().toList();
        Figure figure = new Figure(
                measure, contender, unit, sorted.get(sorted.size() / 2), sorted.get(0), sorted.get(sorted.size() - 1));
        figures.add(figure);
        System.err.println(row(figure));
    }

    static double percentile(double[] values, double fraction) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted[(int) Math.ceil(fraction * sorted.length) - 1];
    }

    String table() {
        return "| Measure | Contender | Median | Spread |\n|---|---|---|---|\n"
                + figures.stream()
                        .sorted(Comparator.comparing(Figure::measure))
                        .map(Results::row)
                        .collect(Collectors.joining("\n"));
    }

    private static String row(Figure figure) {
        return "| " + figure.measure() + " | " + figure.contender() + " | " + number(figure.median()) + " "
                + figure.unit() + " | " + number(figure.min()) + " to " + number(figure.max()) + " |";
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
    }

    /** Bars for two measures, each on its own scale. */
    String chart() {
        StringBuilder svg = new StringBuilder();
        int y = 0;
        for (String measure : List.of("Drain", "Latency, p99")) {
            List<Figure> bars = figures.stream()
                    .filter(figure -> figure.measure().equals(measure))
                    .sorted(Comparator.comparing(Figure::median))
                    .toList();
            y += 34;
            svg.append(String.format(
                    Locale.ROOT,
                    "<text x='12' y='%d' font-weight='bold'>%s</text>%n",
                    y,
                    measure.equals("Drain") ? "Drain (more is better)" : "Latency at 200/s, p99 (less is better)"));
            for (Figure bar : bars) {
                y += 22;
                double width = Math.max(
                        1, 380 * bar.median() / bars.get(bars.size() - 1).median());
                svg.append(String.format(
                        Locale.ROOT,
                        "<text x='12' y='%d'>%s</text><rect x='230' y='%d' width='%.0f' height='15' fill='%s'/><text x='%.0f' y='%d'>%s %s</text>%n",
                        y,
                        bar.contender(),
                        y - 12,
                        width,
                        bar.contender().startsWith("Waybill") ? "#1f5fd6" : "#9aa5b5",
                        236 + width,
                        y,
                        number(bar.median()),
                        bar.unit()));
            }
        }
        return "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 740 " + (y + 16)
                + "' font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='#fff'/>\n" + svg
                + "</svg>\n";
    }
}
