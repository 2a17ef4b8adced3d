package dev.waybill.drill;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.stack.StackException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The program behind scripts/drill. */
public final class Drill {
    private static final String LOSS = "loss-without-repair";
    private static final List<String> MODES = List.of("connect", "embedded", "polling");
    private static final String USAGE = """
            usage: scripts/drill [--seed N] [--minutes M] [--mode connect|embedded|polling] [SCENARIO...]
            In each relay mode, or the given one: injects each scenario once, and then more for M minutes (default 0).
            Exits with 1 on a violation. The scenario %s instead shows that the checker finds a real loss.
            SCENARIO: %s""".formatted(
                    LOSS, Stream.of(Scenario.values()).map(Scenario::label).collect(Collectors.joining(", ")));

    private long seed = 1;
    private double minutes;
    private List<String> modes = MODES;
    private final List<String> names = new ArrayList<>();

    private Drill(Deque<String> arguments) {
        while (!arguments.isEmpty()) {
            String argument = arguments.remove().toLowerCase(Locale.ROOT);
            switch (argument) {
                case "--seed" -> seed = Long.parseLong(value(arguments, argument, "-?\\d{1,18}"));
                case "--minutes" -> minutes = Double.parseDouble(value(arguments, argument, "\\d{1,4}(\\.\\d+)?"));
                case "--mode" -> modes = List.of(value(arguments, argument, String.join("|", MODES)));
                default -> names.add(argument);
            }
        }
        names.stream()
                .filter(name -> !name.equals(LOSS)
                        && Stream.of(Scenario.values())
                                .noneMatch(scenario -> scenario.label().equals(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw new IllegalArgumentException("Not a scenario or a flag: " + name);
                });
    }

    private static String value(Deque<String> arguments, String flag, String pattern) {
        String value = requireNonNullElse(arguments.poll(), "").toLowerCase(Locale.ROOT);
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException("Not a value for " + flag + ": '" + value + "'");
        }
        return value;
    }

    public static void main(String[] arguments) throws IOException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        try {
            List<String> violations = new Drill(new ArrayDeque<>(List.of(arguments))).run();
            violations.stream().limit(50).forEach(violation -> System.out.println("VIOLATION: " + violation));
            System.exit(violations.isEmpty() ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + USAGE);
            System.exit(2);
        } catch (IllegalStateException | StackException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(1);
        }
    }

    private List<String> run() throws IOException {
        List<String> violations = new ArrayList<>(names.contains(LOSS) ? Round.loseWithoutRepair(seed) : List.of());
        boolean ran = names.contains(LOSS);
        for (String mode : modes) {
            List<Scenario> scenarios = Stream.of(Scenario.values())
                    .filter(scenario -> scenario.fits(mode) && (names.isEmpty() || names.contains(scenario.label())))
                    .toList();
            if (!scenarios.isEmpty()) {
                ran = true;
                violations.addAll(Round.drill(mode, seed, Duration.ofSeconds((long) (minutes * 60)), scenarios));
            }
        }
        if (!ran) {
            throw new IllegalArgumentException("None of these scenarios applies in " + modes + " mode.");
        }
        return violations;
    }
}
