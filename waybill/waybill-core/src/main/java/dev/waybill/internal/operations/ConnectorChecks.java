package dev.waybill.internal.operations;

import static dev.waybill.internal.operations.Finding.Level.PROBLEM;
import static dev.waybill.internal.operations.Finding.Level.WARNING;

import dev.waybill.internal.Fault;
import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.cdc.ConnectorSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The doctor's checks of the connector. */
final class ConnectorChecks {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4}).*");
    private static final Pattern SECRET = Pattern.compile("(?i).*(password|secret|token|jaas|credential|\\.key$).*");
    private static final String REGISTER =
            "Register the file again: scripts/register-connector.sh FILE. `waybill connector` prints Waybill's settings.";

    private ConnectorChecks() {}

    static List<Finding> all(ConnectApi connect, Connector.Observation seen, Map<String, String> file) {
        if (seen.state() == Connector.State.UNREACHABLE || seen.state() == Connector.State.MISSING) {
            Fault fault = seen.state() == Connector.State.MISSING ? Fault.CONNECTOR_MISSING : Fault.CONNECT_UNREACHABLE;
            return List.of(new Finding(
                    "connector", PROBLEM, seen.detail(), fault.because("").remedy()));
        }
        Map<String, String> live = seen.settings().values();
        String version = connect.debeziumVersion().orElse("unknown");
        Matcher numbers = VERSION.matcher(version);
        List<String> unsafe = seen.settings().unsafe();
        List<String> drifted = drift(live, file);
        boolean beats = live.getOrDefault("heartbeat.interval.ms", "0").matches("[1-9]\\d*")
                && live.containsKey("heartbeat.action.query");
        boolean hidden = live.getOrDefault("database.password", "${").contains("${");
        return List.of(
                Finding.of(
                        "connector",
                        seen.state() == Connector.State.RUNNING,
                        PROBLEM,
                        "The connector " + connect.name() + " is " + seen.connectorState() + ", and its task "
                                + seen.taskState() + ". " + seen.detail(),
                        "See: waybill status"),
                Finding.of(
                        "debezium-version",
                        numbers.matches()
                                && Integer.parseInt(numbers.group(1)) * 10_000 + Integer.parseInt(numbers.group(2))
                                        >= 30_007,
                        PROBLEM,
                        "Debezium is " + version + ".",
                        "Install Debezium 3.7 or later: older ones can lose events at a restart."),
                Finding.of(
                        "unsafe-settings",
                        unsafe.isEmpty(),
                        PROBLEM,
                        "Settings that can drop events: " + list(unsafe) + ".",
                        "Remove them. " + REGISTER),
                Finding.of(
                        "heartbeats",
                        beats,
                        PROBLEM,
                        "Heartbeats are " + (beats ? "on." : "off, so a quiet outbox lets WAL pile up."),
                        "Set heartbeat.interval.ms=1000 and heartbeat.action.query=select waybill.beat()"),
                Finding.of(
                        "password",
                        hidden,
                        WARNING,
                        "The password is "
                                + (hidden
                                        ? "left to a config provider."
                                        : "in the connector's settings, where Connect's API shows it."),
                        "Set database.password to a config provider's reference, such as ${env:WAYBILL_CDC_PASSWORD}."),
                Finding.of(
                        "drift",
                        drifted.isEmpty(),
                        WARNING,
                        "Settings that differ from " + (file.isEmpty() ? "Waybill's" : "the file") + ": "
                                + list(drifted) + ".",
                        REGISTER));
    }

    private static List<String> drift(Map<String, String> live, Map<String, String> file) {
        Map<String, String> expected = file.isEmpty() ? ConnectorSettings.recommended() : file;
        return Stream.concat(expected.keySet().stream(), file.isEmpty() ? Stream.empty() : live.keySet().stream())
                .distinct()
                .filter(name -> !name.equals("name") && !Objects.equals(live.get(name), expected.get(name)))
                .sorted()
                .map(name -> SECRET.matcher(name).matches()
                        ? name
                        : name + " is " + live.getOrDefault(name, "unset") + ", not "
                                + expected.getOrDefault(name, "unset"))
                .toList();
    }

    private static String list(List<String> items) {
        return items.isEmpty() ? "none" : String.join("; ", items);
    }
}
