package dev.waybill.internal.wire;

import java.sql.ResultSet;
import java.sql.SQLException;

/** The events with one key share a sequence. */
public record AggregateKey(String source, String type, String id) {

    /** Reads the columns source, aggregate_type and aggregate_id. */
    public static AggregateKey read(ResultSet row) throws SQLException {
        return new AggregateKey(
                row.getString("source"), row.getString("aggregate_type"), row.getString("aggregate_id"));
    }
}
