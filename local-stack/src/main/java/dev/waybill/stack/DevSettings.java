package dev.waybill.stack;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/** The ports and generated passwords of {@code scripts/dev}, kept in its folder so that every command agrees on them. */
final class DevSettings {
    private static final Map<String, Integer> DEFAULT_PORTS = Map.of(
            "orders-db",
            5433,
            "inventory-db",
            5434,
            "kafka",
            9092,
            "connect",
            8083,
            "connect-metrics",
            9404,
            "order-service",
            8090,
            "inventory-service",
            8091);

    private final Path file;
    private final Properties stored = new Properties();

    DevSettings(Path directory) throws IOException {
        file = directory.resolve("settings.properties");
        if (Files.exists(file)) {
            try (Reader reader = Files.newBufferedReader(file)) {
                stored.load(reader);
            }
        }
        for (String secret : List.of("database.password", "admin.password")) {
            stored.computeIfAbsent(secret, name -> UUID.randomUUID().toString().replace("-", ""));
        }
    }

    boolean exist() {
        return Files.exists(file);
    }

    /** Takes the ports that the environment names. Returns the parts that moved. */
    List<String> movePorts(Map<String, String> environment) {
        List<String> moved = new ArrayList<>();
        for (String part : DEFAULT_PORTS.keySet()) {
            String variable = Part.portVariable(part);
            String value = environment.getOrDefault(variable, "").strip();
            if (value.isEmpty()) {
                continue;
            }
            if (!value.matches("[1-9]\\d{0,4}") || Integer.parseInt(value) > 65_535) {
                throw new StackException(variable + " must be a port from 1 to 65535, but is '" + value + "'.");
            }
            if (Integer.parseInt(value) != port(part)) {
                stored.setProperty(part + ".port", value);
                moved.add(part);
            }
        }
        return moved;
    }

    int port(String part) {
        return Integer.parseInt(stored.getProperty(part + ".port", String.valueOf(DEFAULT_PORTS.get(part))));
    }

    String databasePassword() {
        return stored.getProperty("database.password");
    }

    String adminPassword() {
        return stored.getProperty("admin.password");
    }

    void save() throws IOException {
        Files.createDirectories(file.getParent());
        if (!exist()) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        try (Writer writer = Files.newBufferedWriter(file)) {
            stored.store(writer, null);
        }
    }
}
