package dev.waybill.internal.schema;

import dev.waybill.internal.SetupException;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Settings that live in the database, so that every writer agrees on them, those in SQL too. */
public final class StoredSettings {
    private StoredSettings() {}

    /**
     * Returns the database's source name. The first application to start names it, for good: consumers count each
     * source's events apart, so a new name would cut the order between old events and new ones.
     */
    public static String claimSource(Db db, @Nullable String configured, @Nullable String application) {
        if (configured != null && !configured.matches("[A-Za-z0-9._-]{1,100}")) {
            throw new SetupException(
                    "waybill.source is '" + configured + "'.", "Use 1 to 100 of A-Z, a-z, 0-9, '.', '_' and '-'.");
        }
        String wanted = configured != null || application == null
                ? configured
                : application.substring(0, Math.min(100, application.length())).replaceAll("[^A-Za-z0-9._-]", "-");
        String source = db.call(sql -> {
            if (sql.test("select source is null from waybill.config")) {
                sql.execute("""
                        update waybill.config
                        set source = coalesce((select source from waybill.aggregate limit 1), nullif(?, ''), (select name from waybill.source))
                        where source is null""", wanted);
            }
            return sql.text("select name from waybill.source");
        });
        if (configured != null && !configured.equals(source)) {
            throw new SetupException(
                    "waybill.source is '" + configured + "', but this database publishes as '" + source + "'.",
                    "Remove the setting. To rename the source, let consumers catch up and run: update waybill.config set source = '"
                            + configured + "'");
        }
        return source;
    }

    /** Replaces the routes that this application declared before, and leaves those of others in the same database. */
    public static void declareRoutes(Db db, String application, Map<String, String> topicByAggregateType) {
        Object types = Sql.array("text", topicByAggregateType.entrySet(), Map.Entry::getKey);
        Object topics = Sql.array("text", topicByAggregateType.entrySet(), Map.Entry::getValue);
        db.transaction(sql -> {
            sql.execute(
                    "delete from waybill.route where declared_by = ? and aggregate_type <> all (?)",
                    application,
                    types);
            return sql.execute("""
                    insert into waybill.route as r (aggregate_type, topic, declared_by)
                    select *, ? from unnest(?::text[], ?::text[]) order by 1
                    on conflict (aggregate_type) do update set topic = excluded.topic, declared_by = excluded.declared_by
                    where r.topic <> excluded.topic""", application, types, topics);
        });
    }
}
