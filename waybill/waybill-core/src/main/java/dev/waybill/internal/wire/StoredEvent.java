package dev.waybill.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A row of the outbox, on its way to Kafka.
 *
 * @param headers the writer's own, as a JSON object
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy of each payload would only cost time.
public record StoredEvent(
        long position,
        String id,
        AggregateKey aggregate,
        long sequence,
        String type,
        int version,
        Instant time,
        String topic,
        String contentType,
        @Nullable String headers,
        byte[] payload) {

    /** The columns that {@link #read} takes, of the outbox as {@code o}. */
    public static final String COLUMNS = """
            o.position, o.id::text, o.source, o.aggregate_type, o.aggregate_id, o.sequence, o.payload_version, o.created_at,
            o.topic, o.headers::text, o.event_type, o.content_type, o.payload
            """;

    /** The same, with an operator's correction or discard marker from waybill.amendment as {@code a}. */
    public static final String AMENDED_COLUMNS = """
            o.position, o.id::text, o.source, o.aggregate_type, o.aggregate_id, o.sequence, o.payload_version, o.created_at, o.topic,
            case when a.event_id is null or a.payload is not null then o.headers::text end as headers,
            case when a.event_id is null or a.payload is not null then o.event_type else 'waybill.discarded' end as event_type,
            case when a.event_id is null or a.payload is not null then o.content_type else 'application/json' end as content_type,
            case when a.event_id is null then o.payload else coalesce(a.payload, '{}') end as payload
            """;

    private static final int SEQUENCE_DIGITS = 19;
    private static final byte[] SPEC_VERSION = "1.0".getBytes(UTF_8);

    /** Cuts a query that is ordered by position to 5,000 events and about 8 MB, so that a page's memory is bounded. */
    public static String page(String query) {
        return "select * from (select *, sum(octet_length(payload) + coalesce(octet_length(headers), 0))"
                + " over (order by position rows between unbounded preceding and 1 preceding) as bytes_before from ("
                + query
                + " limit 5000) as events) as sized where coalesce(bytes_before, 0) < 8000000 order by position";
    }

    /** By index, which is much quicker than by name. */
    public static StoredEvent read(ResultSet row) throws SQLException {
        return new StoredEvent(
                row.getLong(1),
                row.getString(2),
                new AggregateKey(row.getString(3), row.getString(4), row.getString(5)),
                row.getLong(6),
                row.getString(11),
                row.getInt(7),
                row.getObject(8, OffsetDateTime.class).toInstant(),
                row.getString(9),
                row.getString(12),
                row.getString(10),
                row.getBytes(13));
    }

    /** The same record, header for header, that Debezium's router and our transform make of the row. */
    public ProducerRecord<byte[], byte[]> toRecord() {
        byte[] key = aggregate.id().getBytes(UTF_8);
        byte[] eventId = id.getBytes(UTF_8);
        String digits = Long.toString(sequence);
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key, payload);
        Headers out = record.headers()
                .add(Wire.SPEC_VERSION, SPEC_VERSION)
                .add(Wire.ID, eventId)
                .add(Wire.SOURCE, aggregate.source().getBytes(UTF_8))
                .add(Wire.TYPE, type.getBytes(UTF_8))
                .add(Wire.SUBJECT, key)
                .add(Wire.TIME, time.toString().getBytes(UTF_8))
                .add(Wire.SEQUENCE, ("0".repeat(SEQUENCE_DIGITS - digits.length()) + digits).getBytes(UTF_8))
                .add(Wire.AGGREGATE_TYPE, aggregate.type().getBytes(UTF_8))
                .add(Wire.PAYLOAD_VERSION, Integer.toString(version).getBytes(UTF_8))
                .add(Wire.CONTENT_TYPE, contentType.getBytes(UTF_8));
        if (headers != null) {
            Json.MAPPER
                    .readTree(headers)
                    .forEachEntry(
                            (name, value) -> out.add(name, value.asString().getBytes(UTF_8)));
        }
        out.add(Wire.DEBEZIUM_ID, eventId);
        return record;
    }
}
