package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Received;
import dev.waybill.internal.wire.AggregateKey;
import dev.waybill.internal.wire.Wire;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record as the inbox understands it. Every field but the record itself is safe to store.
 *
 * @param sequence 0 if it has none
 * @param defect why it can never be handled
 * @param parkedId its row, if it comes from the parked table
 */
public record Incoming(
        ConsumerRecord<byte[], byte[]> record,
        UUID id,
        AggregateKey aggregate,
        long sequence,
        @Nullable String type,
        int version,
        @Nullable Instant time,
        Map<String, String> headers,
        @Nullable String defect,
        long parkedId) {

    /** Sorts after every parked row. */
    static final long NOT_PARKED = Long.MAX_VALUE;

    /** What PostgreSQL reads from an instant's text. */
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");

    private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");

    /** Never throws. */
    public static Incoming of(ConsumerRecord<byte[], byte[]> record, @Nullable String typeHeader) {
        Map<String, String> read = new LinkedHashMap<>();
        for (Header header : record.headers()) {
            if (header.value() != null) {
                read.put(header.key(), new String(header.value(), UTF_8));
            }
        }
        Map<String, String> headers = Collections.unmodifiableMap(read);
        try {
            return headers.containsKey(Wire.SEQUENCE)
                    ? sequenced(record, headers)
                    : unsequenced(record, headers, typeHeader);
        } catch (IllegalArgumentException e) {
            // Its place in the topic stands in for an ID: it is parked once, and is the duplicate of no other record.
            UUID id = nameId(
                    record.topic() + "/" + record.partition() + "/" + record.offset() + "/" + record.timestamp());
            return new Incoming(record, id, byKey(record, id), 0, null, 1, null, headers, e.getMessage(), NOT_PARKED);
        }
    }

    private static Incoming sequenced(ConsumerRecord<byte[], byte[]> record, Map<String, String> headers) {
        AggregateKey aggregate = new AggregateKey(
                brief(required(headers, Wire.SOURCE)),
                brief(headers.getOrDefault(Wire.AGGREGATE_TYPE, record.topic())),
                storable(required(headers, Wire.SUBJECT)));
        int version = headers.containsKey(Wire.PAYLOAD_VERSION)
                ? (int) number(headers, Wire.PAYLOAD_VERSION, Integer.MAX_VALUE)
                : 1;
        return new Incoming(
                record,
                id(required(headers, Wire.ID), aggregate.source()),
                aggregate,
                number(headers, Wire.SEQUENCE, Long.MAX_VALUE - 1),
                storable(required(headers, Wire.TYPE)),
                version,
                time(headers),
                headers,
                null,
                NOT_PARKED);
    }

    /** From a plain Debezium outbox, or from any other CloudEvents producer. */
    private static Incoming unsequenced(
            ConsumerRecord<byte[], byte[]> record, Map<String, String> headers, @Nullable String typeHeader) {
        UUID id = headers.containsKey(Wire.ID)
                ? id(required(headers, Wire.ID), record.topic() + "/" + headers.get(Wire.SOURCE))
                : id(ConnectJson.unwrap(required(headers, Wire.DEBEZIUM_ID)), record.topic());
        String type =
                headers.containsKey(Wire.TYPE) || typeHeader == null ? headers.get(Wire.TYPE) : headers.get(typeHeader);
        return new Incoming(
                record,
                id,
                byKey(record, id),
                0,
                type == null ? null : storable(ConnectJson.unwrap(type)),
                1,
                null,
                headers,
                null,
                NOT_PARKED);
    }

    private static AggregateKey byKey(ConsumerRecord<byte[], byte[]> record, UUID id) {
        return new AggregateKey(
                "",
                record.topic(),
                record.key() == null ? id.toString() : storable(ConnectJson.unwrap(new String(record.key(), UTF_8))));
    }

    private static String required(Map<String, String> headers, String name) {
        String value = headers.get(name);
        if (value == null || value.isEmpty()) {
            throw new IllegalArgumentException("The record has no header " + name + ".");
        }
        return value;
    }

    private static long number(Map<String, String> headers, String name, long most) {
        try {
            long number = Long.parseLong(required(headers, name).strip());
            if (number >= 1 && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, without the text, which could be of any size.
        }
        throw new IllegalArgumentException("The header " + name + " is not a number from 1 to " + most + ".");
    }

    private static Instant time(Map<String, String> headers) {
        String text = required(headers, Wire.TIME).strip();
        try {
            Instant time = Instant.parse(text);
            if (time.isAfter(EARLIEST) && time.isBefore(LATEST)) {
                return time.truncatedTo(ChronoUnit.MICROS);
            }
        } catch (DateTimeParseException e) {
            // Reported below.
        }
        throw new IllegalArgumentException("The header " + Wire.TIME + " is not an RFC 3339 time.");
    }

    /** An ID that is no UUID, such as a row number, is unique only within its scope. */
    private static UUID id(String text, String scope) {
        return Wire.isUuid(text) ? UUID.fromString(text) : nameId(scope + "/" + text);
    }

    private static String storable(String text) {
        return Wire.isName(text) ? text : nameId(text).toString();
    }

    /** Source, type and ID must fit one index entry together. */
    private static String brief(String text) {
        return text.getBytes(UTF_8).length <= Wire.MAX_NAME_LENGTH
                ? storable(text)
                : nameId(text).toString();
    }

    private static UUID nameId(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }

    boolean isParked() {
        return parkedId != NOT_PARKED;
    }

    /** The stored row decides who it is, whatever a later reading of the record would say. */
    Incoming parkedAs(long row, UUID storedId, AggregateKey storedAggregate, long storedSequence) {
        return new Incoming(
                record, storedId, storedAggregate, storedSequence, type, version, time, headers, defect, row);
    }

    public <T> Received<T> received(T event) {
        return new Received<>(event, id, aggregate.source(), aggregate.type(), aggregate.id(), sequence, time, headers);
    }
}
