package dev.waybill.bench;

import dev.waybill.internal.Causes;
import dev.waybill.internal.wire.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** The program behind scripts/bench. */
public final class Bench {
    private static final List<String> PARTS = List.of("cdc", "polling", "inbox", "write", "scale", "journey");
    private static final String USAGE = """
            usage: scripts/bench [--quick] [--json] [PART...]
            PART: %s (default: all)
            --quick takes one small run of each, to try the benchmark; its figures mean little.
            The chart goes to system-tests/bench/target/performance.svg.""".formatted(String.join(", ", PARTS));

    private Bench() {}

    public static void main(String[] given) throws IOException {
        List<String> parts = new ArrayList<>(List.of(given));
        boolean quick = parts.remove("--quick");
        boolean json = parts.remove("--json");
        if (!PARTS.containsAll(parts)) {
            System.err.println(USAGE);
            System.exit(parts.contains("--help") ? 0 : 2);
        }
        try (Rig rig = new Rig(quick)) {
            rig.start();
            String versions = "PostgreSQL " + rig.newDatabase().value("show server_version") + ", Java "
                    + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " cores";
            for (String part : PARTS.stream()
                    .filter(part -> parts.isEmpty() || parts.contains(part))
                    .toList()) {
                run(part, rig);
            }
            Files.writeString(Path.of("target/performance.svg"), rig.results.chart());
            System.out.println(
                    json
                            ? Json.MAPPER.writeValueAsString(Map.of("on", versions, "figures", rig.results.figures))
                            : versions + "\n\n" + rig.results.table());
        } catch (RuntimeException | LinkageError e) {
            // A peer's threads would keep the JVM alive.
            LoggerFactory.getLogger(Bench.class).error("The benchmark has failed: {}", Causes.brief(e), e);
            System.exit(1);
        }
        System.exit(0);
    }

    private static void run(String part, Rig rig) {
        switch (part) {
            case "cdc" -> new RelayBench(rig).cdc();
            case "polling" -> new RelayBench(rig).polling();
            case "inbox" -> new InboxBench(rig).run();
            case "write" -> new WriteBench(rig).run();
            case "scale" -> new ScaleBench(rig).run();
            default -> {
                // It has servers of its own, and goes last.
                rig.close();
                new JourneyBench(rig).run();
            }
        }
    }
}
