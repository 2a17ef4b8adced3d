package dev.waybill.internal.cli;

import dev.waybill.internal.schema.Migrations;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "schema",
        description = "Prints the SQL that creates or upgrades the schema, for a DBA. Needs no database.")
final class SchemaCommand extends Subcommand {
    @Option(
            names = "--from",
            paramLabel = "VERSION",
            description = "The installed version: select max(version) from waybill.migration. Default: none.")
    private int from;

    @Option(
            names = "--grant-to",
            paramLabel = "ROLE",
            description = "Add the grants for the application's role, and for the connector's.")
    private @Nullable String application;

    @Option(names = "--cdc-user", paramLabel = "ROLE", description = "The connector's role. Default: ${DEFAULT-VALUE}.")
    private String connector = "waybill_cdc";

    @Override
    public Integer call() {
        if (from < 0 || from > Migrations.latest()) {
            throw new IllegalArgumentException("--from must be from 0 to " + Migrations.latest() + ".");
        }
        String sql = "begin;\n" + Migrations.script(from)
                + (application == null ? "" : "\n" + Migrations.grants(application, connector)) + "commit;";
        root().print(
                        Map.of("version", Migrations.latest(), "sql", sql),
                        () -> terminal().out().println(sql));
        return 0;
    }
}
