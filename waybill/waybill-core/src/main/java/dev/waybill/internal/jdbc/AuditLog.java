package dev.waybill.internal.jdbc;

import dev.waybill.internal.Causes;

/** The record of who did what. Write to it in the transaction of the deed. */
public final class AuditLog {
    /** The actor of what Waybill does by itself. */
    public static final String RELAY = "waybill";

    private AuditLog() {}

    public static int add(Sql sql, String actor, String action, Object subject, String detail) {
        if (actor.isBlank()) {
            throw new IllegalArgumentException("Name the actor, for the audit log.");
        }
        return sql.execute(
                "insert into waybill.audit_log (actor, action, subject, detail) values (?, ?, ?, ?)",
                Causes.oneLine(actor),
                action,
                Causes.oneLine(subject.toString()),
                Causes.oneLine(detail));
    }
}
