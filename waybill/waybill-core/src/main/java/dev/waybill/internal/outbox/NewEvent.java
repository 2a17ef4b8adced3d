package dev.waybill.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.uuid.Generators;
import com.fasterxml.uuid.NoArgGenerator;
import dev.waybill.EventSerializer;
import dev.waybill.internal.Causes;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.internal.wire.Json;
import dev.waybill.internal.wire.Wire;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event that is checked and serialised, and not yet written.
 *
 * @param headers the writer's own, as a JSON object
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy of each payload would only cost time.
public record NewEvent(
        UUID id,
        EventClass eventClass,
        String aggregateId,
        String contentType,
        @Nullable String headers,
        byte[] payload) {

    private static final NoArgGenerator IDS = Generators.timeBasedEpochGenerator();

    /** Refuses here, where the caller can still react, all that {@code waybill.publish} refuses. */
    public static NewEvent of(Object event, Map<String, String> headers, EventSerializer serializer) {
        EventClass eventClass = EventClass.of(event.getClass());
        String aggregateId = eventClass.aggregateId(event);
        if (!Wire.isName(aggregateId)) {
            throw new IllegalArgumentException("The @AggregateId of " + eventClass.name()
                    + " must have 1 to 255 characters, with no NUL and no unpaired surrogate.");
        }
        if (!Wire.isName(serializer.contentType())) {
            throw new IllegalArgumentException("The EventSerializer's content type must have 1 to 255 characters.");
        }
        byte[] payload = serializer.serialize(event);
        long bytes = headerBytes(headers) + payload.length + aggregateId.getBytes(UTF_8).length;
        if (bytes > Wire.MAX_EVENT_BYTES) {
            throw new IllegalArgumentException(eventClass.name() + " of " + eventClass.aggregateType() + " "
                    + Causes.oneLine(aggregateId) + " has " + bytes
                    + " bytes in payload, key and headers; the limit is "
                    + Wire.MAX_EVENT_BYTES + ". Store large content elsewhere, and publish a reference to it.");
        }
        String json = headers.isEmpty() ? null : Json.MAPPER.writeValueAsString(headers);
        return new NewEvent(IDS.generate(), eventClass, aggregateId, serializer.contentType(), json, payload);
    }

    private static long headerBytes(Map<String, String> headers) {
        if (headers.size() > Wire.MAX_HEADERS) {
            throw new IllegalArgumentException(
                    "An event may have " + Wire.MAX_HEADERS + " headers, not " + headers.size() + ".");
        }
        long bytes = 0;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            String name = header.getKey();
            String value = header.getValue();
            if (name == null || !Wire.isName(name) || value == null || !Wire.isStorable(value)) {
                throw new IllegalArgumentException("The header '" + Causes.oneLine(String.valueOf(name))
                        + "' needs a name of 1 to 255 characters and a value, with no NUL and no unpaired surrogate.");
            }
            if (Wire.isReserved(name)) {
                throw new IllegalArgumentException("The header '" + Causes.oneLine(name)
                        + "' is reserved, as are id, content-type and all that start with ce_. Choose another name.");
            }
            bytes += (name + value).getBytes(UTF_8).length;
        }
        return bytes;
    }
}
