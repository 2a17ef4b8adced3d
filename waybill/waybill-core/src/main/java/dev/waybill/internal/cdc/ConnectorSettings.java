package dev.waybill.internal.cdc;

import dev.waybill.internal.wire.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A Debezium connector's settings. */
public record ConnectorSettings(Map<String, String> values) {
    private static final Set<String> OUR_TRANSFORMS =
            Set.of("dev.waybill.connect.CloudEventHeaders", "io.debezium.transforms.outbox.EventRouter");

    /** Each is a setting, and the values with which Debezium or Connect may confirm an event that Kafka does not have. */
    private static final Map<String, String> LOSSY = Map.of(
            "errors.tolerance", "all",
            "event.processing.failure.handling.mode", "warn|skip|ignore",
            "lsn.flush.mode", "connector_and_driver",
            "producer.override.acks", "0|1",
            "skipped.operations", "(.*[ ,])?c([ ,].*)?");

    /** Waybill's settings, without those that name a database. */
    public static Map<String, String> recommended() {
        Map<String, String> settings = new LinkedHashMap<>();
        Json.MAPPER
                .readTree(ConnectorSettings.class.getResourceAsStream("/dev/waybill/cdc/connector.json"))
                .forEachEntry((name, value) -> settings.put(name, value.asString()));
        return settings;
    }

    /** Slot names are unique in a cluster, and may hold only a-z, 0-9 and _. */
    public static String slotFor(String database, String suffix) {
        String plain = database.replaceAll("[^a-z0-9_]", "_");
        String name = plain.equals(database) && plain.length() <= 40
                ? plain
                : plain.substring(0, Math.min(30, plain.length())) + "_" + Integer.toHexString(database.hashCode());
        return "waybill_" + name + suffix;
    }

    /** Empty when unknown, which includes a name that only the worker's config providers can resolve. */
    public Optional<String> slot() {
        return values.isEmpty()
                ? Optional.empty()
                : Optional.of(values.getOrDefault("slot.name", "debezium")).filter(name -> !name.contains("${"));
    }

    public String publication() {
        String name = values.getOrDefault("publication.name", "waybill");
        return name.contains("${") ? "waybill" : name;
    }

    /** The settings, as name=value, that let the connector drop single events while probes still pass. */
    public List<String> unsafe() {
        List<String> unsafe = new ArrayList<>();
        new TreeMap<>(LOSSY).forEach((name, lossy) -> {
            if (values.getOrDefault(name, "").strip().matches("(?i)" + lossy)) {
                unsafe.add(name + "=" + values.get(name));
            }
        });
        for (String transform : values.getOrDefault("transforms", "").split(",", -1)) {
            String name = "transforms." + transform.strip() + ".type";
            if (values.containsKey(name)
                    && !OUR_TRANSFORMS.contains(values.get(name).strip())) {
                unsafe.add(name + "=" + values.get(name));
            }
        }
        return unsafe;
    }

    /** Hides the values, which may hold a password. */
    @Override
    public String toString() {
        return "ConnectorSettings";
    }

    /** A whole connector for one database, with the password left to the worker's environment. */
    public static Map<String, String> forDatabase(
            String host, int port, String database, String source, String user, String passwordVariable) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("database.hostname", host);
        settings.put("database.port", Integer.toString(port));
        settings.put("database.dbname", database);
        settings.put("database.user", user);
        settings.put("database.password", "${env:" + passwordVariable + "}");
        settings.put("topic.prefix", source);
        settings.put("slot.name", slotFor(database, ""));
        settings.putAll(recommended());
        return settings;
    }
}
