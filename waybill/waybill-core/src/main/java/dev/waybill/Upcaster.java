package dev.waybill;

import dev.waybill.internal.wire.Json;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a payload of one version into one of the next. Declare each as a bean; they are chained up to the version of
 * the event's class.
 *
 * @param eventName the {@link EventType#name}
 */
public record Upcaster(String eventName, int fromVersion, UnaryOperator<byte[]> change) {

    /** One that edits the JSON object in place. */
    public static Upcaster json(String eventName, int fromVersion, Consumer<ObjectNode> edit) {
        return new Upcaster(eventName, fromVersion, payload -> {
            ObjectNode json = Json.MAPPER.readValue(payload, ObjectNode.class);
            edit.accept(json);
            return Json.MAPPER.writeValueAsBytes(json);
        });
    }
}
