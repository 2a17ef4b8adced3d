package dev.waybill.internal.cli;

import dev.waybill.internal.operations.Doctor;
import dev.waybill.internal.operations.Finding;
import dev.waybill.internal.wire.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;

@Command(
        name = "doctor",
        description = "Checks PostgreSQL, the connector and the topics, and gives a remedy for each finding.")
final class DoctorCommand extends Subcommand {
    @Option(
            names = "--file",
            paramLabel = "FILE",
            description =
                    "The connector's JSON file, to compare the live settings with. Default: Waybill's own settings.")
    private @Nullable Path file;

    @Option(names = "--inbox", paramLabel = "URL", description = "A consumer's database; may be repeated.")
    private List<String> inboxes = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        List<Finding> findings = Doctor.examine(
                root().pipeline(root().uncheckedDb()),
                file == null ? Map.of() : settings(file),
                root().inboxes(inboxes));
        boolean healthy = findings.stream().noneMatch(finding -> finding.level() == Finding.Level.PROBLEM);
        root().print(
                        new Report(healthy, findings),
                        () -> findings.forEach(finding -> {
                            terminal()
                                    .line(String.format(
                                            Locale.ROOT,
                                            "%-8s%-22s%s",
                                            finding.level().name().toLowerCase(Locale.ROOT),
                                            finding.check(),
                                            finding.detail()));
                            Optional.ofNullable(finding.remedy())
                                    .ifPresent(remedy -> terminal().line(" ".repeat(30) + remedy));
                        }));
        return findings.stream().anyMatch(finding -> finding.check().equals("database"))
                ? Waybill.NO_DATABASE
                : healthy ? 0 : Waybill.PROBLEM;
    }

    record Report(boolean healthy, List<Finding> findings) {}

    private static Map<String, String> settings(Path file) throws IOException {
        Map<String, String> settings = new HashMap<>();
        try {
            Json.MAPPER
                    .readTree(Files.readAllBytes(file))
                    .path("config")
                    .forEachEntry((name, value) ->
                            settings.put(name, value.asString("").strip()));
        } catch (JacksonException e) {
            throw new IllegalArgumentException(
                    file + " is not valid JSON"
                            + (e.getLocation() == null
                                    ? "."
                                    : " at line " + e.getLocation().getLineNr() + "."),
                    e);
        }
        if (settings.isEmpty()) {
            throw new IllegalArgumentException(file + " has no \"config\" object.");
        }
        return settings;
    }
}
