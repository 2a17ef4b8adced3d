package dev.waybill.internal.operations;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.cdc.ConnectorSettings;
import dev.waybill.internal.jdbc.Sql;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the last relay left in {@code waybill.relay} about its set-up. */
record RelayRow(
        String source,
        String database,
        @Nullable String mode,
        @Nullable String slot,
        boolean leased,
        boolean stoppedByUs,
        @Nullable Long retentionSeconds) {

    static RelayRow read(Sql sql) {
        return sql.one(
                "select s.name, current_database(), mode, slot, lease_until > clock_timestamp(), stopped_connector, retention_seconds from waybill.relay, waybill.source s",
                row -> new RelayRow(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getObject(7, Long.class)));
    }

    /** Before any relay has run, a known Connect says what is meant. */
    boolean usesConnect(Pipeline pipeline) {
        return mode == null ? pipeline.connect() != null : mode.equals("connect");
    }

    boolean usesCdc(Pipeline pipeline) {
        return usesConnect(pipeline) || "embedded".equals(mode);
    }

    String slotName(Connector.@Nullable Observation connector) {
        return Optional.ofNullable(connector)
                .flatMap(seen -> seen.settings().slot())
                .orElse(requireNonNullElse(slot, ConnectorSettings.slotFor(database, "")));
    }

    /** The topics of the latest events. An index on topics would tax every write. */
    static Set<String> topics(Sql sql) {
        return new TreeSet<>(sql.list(
                "select distinct topic from (select topic from waybill.outbox order by position desc limit 2000) as latest",
                row -> row.getString(1)));
    }
}
