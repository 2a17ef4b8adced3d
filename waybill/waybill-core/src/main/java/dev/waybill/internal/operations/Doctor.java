package dev.waybill.internal.operations;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.internal.schema.Migrations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks a set-up for what will hurt later. A part that cannot be reached is a finding, and the others are still checked. */
public final class Doctor {
    private Doctor() {}

    /**
     * Runs every check.
     *
     * @param expected the settings that the connector should have, where the user has a file of them
     * @param inboxes other databases that consume this one's events
     */
    public static List<Finding> examine(Pipeline pipeline, Map<String, String> expected, List<Db> inboxes) {
        List<Finding> findings = new ArrayList<>();
        RelayRow row = null;
        Set<String> topics = new TreeSet<>();
        try {
            Migrations.verify(pipeline.db());
            row = pipeline.db().call(RelayRow::read);
            topics.addAll(pipeline.db().call(RelayRow::topics));
        } catch (SetupException e) {
            findings.add(new Finding("schema", Finding.Level.PROBLEM, e.problem(), e.remedy()));
        } catch (SqlFailure e) {
            findings.add(new Finding(
                    "database",
                    Finding.Level.PROBLEM,
                    Causes.oneLine(String.valueOf(e.getMessage())),
                    Fault.DATABASE_UNREACHABLE.because("").remedy()));
        }
        ConnectApi connect = row == null || row.usesConnect(pipeline) ? pipeline.connect() : null;
        Connector.Observation connector = connect == null ? null : connect.observe();
        if (row != null) {
            RelayRow known = row;
            findings.addAll(
                    pipeline.db().call(sql -> new DatabaseChecks(sql, known, connector).all(known.usesCdc(pipeline))));
            Stream.concat(Stream.of(pipeline.db()), inboxes.stream())
                    .forEach(inbox -> findings.addAll(retention(inbox, known)));
            if (connect == null && row.usesConnect(pipeline)) {
                findings.add(new Finding(
                        "connector",
                        Finding.Level.WARNING,
                        "Not checked: Connect's address is not known.",
                        "Give it with --connect or CONNECT_URL."));
            }
        }
        if (connect != null && connector != null) {
            findings.addAll(ConnectorChecks.all(connect, connector, expected));
        }
        findings.addAll(
                pipeline.kafka() == null
                        ? List.of(new Finding(
                                "kafka",
                                Finding.Level.WARNING,
                                "Not checked: Kafka's address is not known.",
                                "Give it with --kafka or KAFKA_BOOTSTRAP."))
                        : TopicChecks.all(pipeline.requireKafka(), topics));
        return findings;
    }

    private static List<Finding> retention(Db inbox, RelayRow outbox) {
        Long kept = outbox.retentionSeconds();
        try {
            return kept == null
                    ? List.of()
                    : inbox.call(sql -> sql.list(
                            "select name, retention_seconds from waybill.consumer order by 1",
                            row -> Finding.of(
                                    "inbox-retention",
                                    row.getLong(2) >= kept,
                                    Finding.Level.WARNING,
                                    "Consumer " + row.getString(1) + " keeps event IDs for " + row.getLong(2) / 3600
                                            + " h, and the outbox keeps events for " + kept / 3600 + " h.",
                                    "Set waybill.inbox.retention=" + kept
                                            + "s or more there, so that a replay finds the IDs.")));
        } catch (SqlFailure e) {
            return List.of(new Finding(
                    "inbox-retention",
                    Finding.Level.WARNING,
                    "Not checked in a consumer's database: " + Causes.brief(e),
                    "Check the URL given with --inbox."));
        }
    }
}
