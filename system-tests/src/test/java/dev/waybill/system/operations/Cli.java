package dev.waybill.system.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.cli.Terminal;
import dev.waybill.internal.cli.Waybill;
import dev.waybill.internal.wire.Json;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs the CLI in this JVM, as the superuser, with the variables of {@code scripts/dev env}. */
final class Cli {
    final Map<String, String> environment = new HashMap<>();
    String typed = "";

    record Run(int exitCode, String out, String err) {
        JsonNode json() {
            return Json.MAPPER.readTree(out);
        }
    }

    Cli(Database database) {
        environment.put("ORDERS_DB_URL", database.server().superuserUri(database.name()));
        environment.put("KAFKA_BOOTSTRAP", TestServers.kafka().bootstrap());
    }

    Cli withConnect() {
        environment.put("CONNECT_URL", TestServers.connect().url());
        return this;
    }

    Run run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                environment,
                new BufferedReader(new java.io.StringReader(typed)),
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                false);
        int exitCode =
                Waybill.run(terminal, Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        assertThat(out + " " + err).doesNotContain(TestServers.postgres().password());
        return new Run(exitCode, out.toString(), err.toString());
    }
}
