package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.wire.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Undoes what Kafka Connect's JsonConverter does to the text columns of a plain Debezium outbox. */
final class ConnectJson {
    private ConnectJson() {}

    static String unwrap(String text) {
        return new String(unwrap(text.getBytes(UTF_8)), UTF_8);
    }

    /** Takes off the schema-and-payload envelope and the quotes of a string. Anything else stays as it is. */
    static byte[] unwrap(byte[] bytes) {
        if (bytes.length == 0 || (bytes[0] != '{' && bytes[0] != '"')) {
            return bytes;
        }
        try {
            JsonNode json = Json.MAPPER.readTree(bytes);
            boolean envelope = json.size() == 2 && json.has("schema") && json.has("payload");
            JsonNode content = envelope ? json.get("payload") : json;
            return content.isString()
                    ? content.asString().getBytes(UTF_8)
                    : envelope ? Json.MAPPER.writeValueAsBytes(content) : bytes;
        } catch (JacksonException notJson) {
            return bytes;
        }
    }
}
