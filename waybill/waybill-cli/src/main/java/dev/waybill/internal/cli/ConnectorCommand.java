package dev.waybill.internal.cli;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.cdc.ConnectorSettings;
import dev.waybill.internal.wire.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "connector", description = "Prints the connector's JSON for the database. It holds no password.")
final class ConnectorCommand extends Subcommand {
    @Option(
            names = "--source",
            paramLabel = "NAME",
            description = "The source's name. Default: read from the database.")
    private @Nullable String source;

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "The database's host as the worker sees it. Default: that of --db.")
    private @Nullable String host;

    @Option(names = "--cdc-user", paramLabel = "ROLE", description = "The connector's role. Default: ${DEFAULT-VALUE}.")
    private String user = "waybill_cdc";

    @Option(
            names = "--password-variable",
            paramLabel = "NAME",
            description = "The worker's environment variable with that role's password. Default: ${DEFAULT-VALUE}.")
    private String passwordVariable = "WAYBILL_CDC_PASSWORD";

    record Definition(String name, Map<String, String> config) {}

    @Override
    public Integer call() {
        DatabaseUrl url = root().databaseUrl();
        if (url.part("PGPORT").contains(",")) {
            throw new IllegalArgumentException("Debezium takes one host. Give --db with the primary's address alone.");
        }
        String name = source != null ? source : root().db().call(sql -> sql.text("select name from waybill.source"));
        terminal()
                .out()
                .println(Json.MAPPER
                        .writerWithDefaultPrettyPrinter()
                        .writeValueAsString(new Definition(
                                name + "-outbox",
                                ConnectorSettings.forDatabase(
                                        requireNonNullElse(host, url.part("PGHOST")),
                                        Integer.parseInt(url.part("PGPORT")),
                                        url.part("PGDBNAME"),
                                        name,
                                        user,
                                        passwordVariable))));
        return 0;
    }
}
