package dev.waybill.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.internal.Causes;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.jdbc.SqlFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the numbered SQL files of the jar. They have a history table of their own, apart from Flyway's. */
public final class Migrations {
    private static final Logger log = LoggerFactory.getLogger(Migrations.class);
    private static final List<String> FILES =
            List.of("001_outbox_and_inbox.sql", "002_delivery.sql", "003_ordered_inbox.sql");

    /** "waybill" in ASCII. */
    private static final long LOCK = 0x77617962696c6cL;

    private static final String HISTORY = """
            do $$
            begin
                -- "if not exists" would ask for the right to create schemas even where a DBA has made this one.
                if to_regnamespace('waybill') is null then
                    create schema waybill;
                end if;
            end $$;
            create table waybill.migration (
                version    integer primary key,
                applied_at timestamptz not null default now()
            );
            """;

    private Migrations() {}

    public static int latest() {
        return FILES.size();
    }

    /** Safe when several instances call it at once. Needs no right to create anything once the schema is current. */
    public static void apply(Db db) {
        try {
            db.withTimeout(Duration.ZERO).transaction(sql -> {
                sql.execute("select pg_advisory_xact_lock(?)", LOCK);
                int installed = installed(sql);
                if (installed < latest()) {
                    refuseToShadowTheApplication(sql);
                    sql.script(script(installed));
                    log.info("Migrated the schema waybill from version {} to {}", installed, latest());
                }
                return installed;
            });
        } catch (SqlFailure e) {
            if (e.isPermissionDenied()) {
                throw new SetupException(
                        "Waybill may not create or change its schema: " + Causes.brief(e) + ".",
                        "Grant CREATE on the database to the application's role, or have a DBA apply the schema and set waybill.schema.migrate=false.");
            }
            throw e;
        }
        verify(db);
    }

    public static void verify(Db db) {
        int installed = db.call(Migrations::installed);
        if (installed < latest()) {
            throw new SetupException(
                    installed == 0
                            ? "The database has no schema waybill."
                            : "The schema waybill has version " + installed + ", and this Waybill needs " + latest()
                                    + ".",
                    "Set waybill.schema.migrate=true, or have a DBA apply the schema.");
        }
        if (installed > latest()) {
            throw new SetupException(
                    "The schema waybill has version " + installed + ", and this Waybill knows only " + latest() + ".",
                    "A newer Waybill has migrated this database. Upgrade Waybill here too.");
        }
    }

    /** The SQL that takes a database from the given version, 0 for none, to the latest. Run it in one transaction. */
    public static String script(int installed) {
        StringBuilder script = new StringBuilder(installed == 0 ? HISTORY : "");
        for (int version = installed + 1; version <= latest(); version++) {
            script.append('\n').append(resource(FILES.get(version - 1)));
            script.append("\ninsert into waybill.migration (version) values (")
                    .append(version)
                    .append(");\n");
        }
        return script.toString();
    }

    public static int installed(Sql sql) {
        boolean exists = sql.test(
                "select exists (select from pg_tables where schemaname = 'waybill' and tablename = 'migration')");
        return exists ? (int) sql.number("select max(version) from waybill.migration") : 0;
    }

    private static void refuseToShadowTheApplication(Sql sql) {
        if (sql.test("select current_user = 'waybill' and current_setting('search_path') like '\"$user\"%'")) {
            throw new SetupException(
                    "The database role is named waybill, so Waybill's schema would become the default for the application's own tables.",
                    "Run: alter role waybill set search_path = public");
        }
    }

    /** The grants for roles that do not own the schema. */
    public static String grants(String application, String connector) {
        UnaryOperator<String> quoted = role -> '"' + role.replace("\"", "\"\"") + '"';
        return Pattern.compile(":(application|connector)")
                .matcher(resource("grants.sql"))
                .replaceAll(found -> Matcher.quoteReplacement(
                        quoted.apply(found.group(1).equals("application") ? application : connector)));
    }

    private static String resource(String name) {
        try (InputStream file = Migrations.class.getResourceAsStream("/dev/waybill/schema/" + name)) {
            return new String(requireNonNull(file).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
