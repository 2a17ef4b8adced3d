package dev.waybill.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A connector's name and settings, in the form that Kafka Connect's REST API takes. */
public record ConnectorFile(String name, Map<String, String> config) {

    /** Every file in connectors/. */
    public static List<ConnectorFile> all() {
        try (Stream<Path> files = Files.list(Checkout.file("connectors"))) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .map(ConnectorFile::read)
                    .toList();
        } catch (IOException e) {
            throw new StackException("Cannot list the connector files", e);
        }
    }

    public static ConnectorFile read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new StackException("There is no file " + file + ".");
        }
        JsonNode json;
        try {
            json = Http.JSON
                    .reader()
                    .with(tools.jackson.core.StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .forType(JsonNode.class)
                    .readValue(file);
        } catch (JacksonException e) {
            String place =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new StackException(file + " is not valid JSON" + place + ": " + e.getOriginalMessage());
        }
        if (!json.path("name").isString()
                || json.path("name").asString().isBlank()
                || !json.path("config").path("connector.class").isString()) {
            throw new StackException(
                    file + " must be an object with a \"name\" and a \"config\" that has \"connector.class\".");
        }
        Map<String, String> config = new LinkedHashMap<>();
        json.path("config").forEachEntry((setting, value) -> {
            if (value.isContainer() || value.isNull()) {
                throw new StackException(file + ": " + setting + " must be a string, a number or a boolean.");
            }
            config.put(setting, value.asString().strip());
        });
        String name = json.path("name").asString().strip();
        config.put("name", name);
        return new ConnectorFile(name, config);
    }

    public String toJson() {
        return Http.JSON.writeValueAsString(this);
    }
}
