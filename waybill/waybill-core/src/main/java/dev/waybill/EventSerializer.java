package dev.waybill;

import dev.waybill.internal.wire.Json;
import tools.jackson.databind.json.JsonMapper;

/** Turns events into payloads and back. Declare one as a bean to replace JSON. It must be thread-safe. */
public interface EventSerializer {

    /** The value of the {@code content-type} header. */
    String contentType();

    byte[] serialize(Object event);

    <T> T deserialize(byte[] payload, Class<T> type);

    /**
     * The default. It ignores unknown fields and keeps decimals exact. It has a mapper of its own, so a change to the
     * application's Jackson settings does not change its events.
     */
    static EventSerializer json() {
        return json(Json.MAPPER);
    }

    /** JSON through the given mapper. */
    static EventSerializer json(JsonMapper mapper) {
        return new JsonSerializer(mapper);
    }
}
