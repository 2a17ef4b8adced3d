package dev.waybill.connect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.transforms.Transformation;

/**
 * Adds the CloudEvents headers, and the writer's own, to a change event of {@code waybill.outbox}.
 *
 * <p>It goes before Debezium's {@code EventRouter}, which keeps these headers and sets the topic, the key, the value
 * and the {@code id} header. The polling relay writes the same headers in the same order.
 */
public final class CloudEventHeaders<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {

    private static final JsonFactory JSON = new JsonFactory();
    private static final int SEQUENCE_DIGITS = 19;

    @Override
    public R apply(R record) {
        if (!(record.value() instanceof Struct envelope)
                || envelope.schema().field("after") == null
                || !(envelope.get("after") instanceof Struct row)) {
            return record;
        }
        if (row.schema().field("payload_version") == null) {
            throw new DataException("A row from " + record.topic()
                    + " is not a Waybill event. Give this transform a predicate that matches waybill.outbox alone.");
        }
        Headers headers = record.headers();
        headers.addString("ce_specversion", "1.0");
        headers.addString("ce_id", row.getString("id"));
        headers.addString("ce_source", row.getString("source"));
        headers.addString("ce_type", row.getString("event_type"));
        headers.addString("ce_subject", row.getString("aggregate_id"));
        headers.addString("ce_time", Instant.parse(row.getString("created_at")).toString());
        headers.addString("ce_sequence", padded(row.getInt64("sequence")));
        headers.addString("ce_aggregatetype", row.getString("aggregate_type"));
        headers.addString("ce_payloadversion", row.getInt32("payload_version").toString());
        headers.addString("content-type", row.getString("content_type"));
        String own = row.getString("headers");
        if (own != null) {
            addAll(own, headers, row.getString("id"));
        }
        return record;
    }

    /** CloudEvents orders sequences as text. */
    private static String padded(long sequence) {
        String digits = Long.toString(sequence);
        return "0".repeat(SEQUENCE_DIGITS - digits.length()) + digits;
    }

    private static void addAll(String json, Headers headers, String eventId) {
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                headers.addString(name, parser.nextTextValue());
            }
        } catch (IOException e) {
            throw new DataException("The headers of event " + eventId + " are not a JSON object", e);
        }
    }

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public String version() {
        return requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unreleased");
    }

    @Override
    public void close() {}
}
