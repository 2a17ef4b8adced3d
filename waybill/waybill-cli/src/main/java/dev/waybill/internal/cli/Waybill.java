package dev.waybill.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static picocli.CommandLine.ScopeType.INHERIT;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.internal.Causes;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.TopicSettings;
import dev.waybill.internal.operations.JdbcOutboxOperations;
import dev.waybill.internal.operations.Pipeline;
import dev.waybill.internal.operations.Replay;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.internal.wire.Json;
import dev.waybill.operations.OutboxOperations;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The root command: what to talk to, and how every command ends. */
@Command(
        name = "waybill",
        scope = INHERIT,
        usageHelpAutoWidth = true,
        sortOptions = false,
        description =
                "Shows whether events flow, finds any event, and mends delivery. Works while the application is down.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:fine, or only warnings",
            "1:a problem was found",
            "2:wrong usage",
            "3:the database cannot be reached"
        },
        subcommands = {
            StatusCommand.class,
            DoctorCommand.class,
            AuditCommand.class,
            TraceCommand.class,
            EventsCommand.class,
            FailedCommand.class,
            ParkedCommand.class,
            ReplayCommand.class,
            RecoverCommand.class,
            SchemaCommand.class,
            ConnectorCommand.class
        })
public final class Waybill {
    static final int PROBLEM = 1;
    static final int USAGE = 2;
    static final int NO_DATABASE = 3;

    @Option(
            names = "--db",
            order = 90,
            paramLabel = "URL",
            scope = INHERIT,
            description =
                    "postgresql://user:password@host:port/name, or a JDBC URL. Default: WAYBILL_DB_URL, else ORDERS_DB_URL.")
    private @Nullable String database;

    @Option(
            names = "--kafka",
            order = 91,
            paramLabel = "HOST:PORT",
            scope = INHERIT,
            description = "Kafka's brokers. Default: KAFKA_BOOTSTRAP.")
    private @Nullable String kafka;

    @Option(
            names = "--kafka-config",
            order = 92,
            paramLabel = "FILE",
            scope = INHERIT,
            description = "Kafka client properties, for SASL and TLS.")
    private @Nullable Path kafkaConfig;

    @Option(
            names = "--connect",
            order = 93,
            paramLabel = "URL",
            scope = INHERIT,
            description = "Kafka Connect's REST API. Default: CONNECT_URL.")
    private @Nullable String connect;

    @Option(
            names = "--connector",
            order = 94,
            paramLabel = "NAME",
            scope = INHERIT,
            description = "The connector. Default: the one that the relay supervises.")
    private @Nullable String connector;

    @Option(names = "--json", order = 95, scope = INHERIT, description = "Print the result as JSON.")
    private boolean json;

    @SuppressWarnings("UnusedVariable") // Read by picocli.
    @Option(
            names = {"-h", "--help"},
            order = 96,
            usageHelp = true,
            scope = INHERIT,
            description = "Show this help.")
    private boolean help;

    final Terminal terminal;
    private final List<HikariDataSource> pools = new ArrayList<>();
    private @Nullable Db db;

    private Waybill(Terminal terminal) {
        this.terminal = terminal;
    }

    @SuppressWarnings(
            "SystemConsoleNull") // Its replacement needs Java 22. It only decides whether --watch clears the screen.
    public static void main(String[] arguments) {
        Terminal terminal = new Terminal(
                System.getenv(),
                new BufferedReader(new InputStreamReader(System.in, UTF_8)),
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                System.console() != null);
        System.exit(run(terminal, arguments));
    }

    public static int run(Terminal terminal, String... arguments) {
        Waybill root = new Waybill(terminal);

        boolean asJson = List.of(arguments).contains("--json");
        try {
            return new CommandLine(root)
                    .registerConverter(Duration.class, Typed::span)
                    .registerConverter(Instant.class, Typed::time)
                    .registerConverter(UUID.class, Typed::id)
                    .setSubcommandsCaseInsensitive(true)
                    .setExpandAtFiles(false)
                    .setOut(terminal.out())
                    .setErr(terminal.err())
                    .setParameterExceptionHandler((e, ignored) -> root.fail(
                            USAGE,
                            e.getMessage() + ". See: "
                                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help",
                            asJson))
                    .setExecutionExceptionHandler((e, command, parsed) -> root.fail(e, asJson))
                    .execute(arguments);
        } finally {
            root.pools.forEach(HikariDataSource::close);
        }
    }

    private int fail(Exception e, boolean asJson) {
        if (e instanceof SqlFailure sql) {
            String state = String.valueOf(sql.failure().getSQLState());
            boolean unreachable = state.matches("null|08...|28...|3D000|53300|57P..");
            return fail(
                    unreachable ? NO_DATABASE : PROBLEM,
                    (unreachable ? "A database cannot be reached: " : "The database refuses: ") + e.getMessage(),
                    asJson);
        } else if (e instanceof KafkaException) {
            return fail(PROBLEM, "Kafka does not answer: " + Causes.brief(e), asJson);
        } else if (e instanceof IOException) {
            return fail(USAGE, "A file cannot be read: " + Causes.brief(e), asJson);
        }
        return fail(
                e instanceof IllegalArgumentException ? USAGE : PROBLEM,
                requireNonNullElse(e.getMessage(), e.toString()),
                asJson);
    }

    private int fail(int exitCode, String message, boolean asJson) {
        // A mistyped flag is quoted back with its value, which may be a URL.
        String safe = Terminal.plain(message)
                .replaceAll("(://[^:/ ]*:)(?!password@)\\S+@", "$1***@")
                .replaceAll("(?i)(password=)[^&\\s']+", "$1***");
        terminal.err().println("error: " + safe);
        if (asJson) {
            terminal.out().println(Json.MAPPER.writeValueAsString(Map.of("error", safe)));
        }
        return exitCode;
    }

    /** Prints the result as JSON, or else through {@code text}. */
    void print(Object result, Runnable text) {
        if (json) {
            terminal.out().println(Json.MAPPER.writeValueAsString(result));
        } else {
            text.run();
        }
    }

    boolean json() {
        return json;
    }

    private Optional<String> setting(@Nullable String flag, String... variables) {
        return Stream.concat(Stream.ofNullable(flag), Stream.of(variables).map(terminal.environment()::get))
                .filter(value -> value != null && !value.isBlank())
                .map(String::strip)
                .findFirst();
    }

    DatabaseUrl databaseUrl() {
        return DatabaseUrl.parse(
                setting(database, "WAYBILL_DB_URL", "ORDERS_DB_URL")
                        .orElseThrow(
                                () -> new IllegalArgumentException(
                                        "Name the database with --db or WAYBILL_DB_URL. For the local stack, run: eval \"$(scripts/dev env)\"")),
                terminal.environment());
    }

    /** Without a check of its schema. */
    Db uncheckedDb() {
        db = db == null ? open(databaseUrl()) : db;
        return db;
    }

    Db db() {
        try {
            Migrations.verify(uncheckedDb());
        } catch (SetupException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        return uncheckedDb();
    }

    /** The consumers' databases; by default, the local stack's other one. */
    List<Db> inboxes(List<String> urls) {
        Stream<String> chosen =
                urls.isEmpty() && setting(database, "WAYBILL_DB_URL").isEmpty()
                        ? setting(null, "INVENTORY_DB_URL").stream()
                        : urls.stream();
        return chosen.map(url -> open(DatabaseUrl.parse(url, terminal.environment())))
                .toList();
    }

    private Db open(DatabaseUrl url) {
        HikariDataSource pool = url.open();
        pools.add(pool);
        return new Db(pool);
    }

    Pipeline pipeline(Db through) throws IOException {
        Properties properties = new Properties();
        if (kafkaConfig != null) {
            properties.load(
                    new java.io.StringReader(Files.readString(kafkaConfig).replaceFirst("^\uFEFF", "")));
        }
        setting(kafka, properties.containsKey("bootstrap.servers") ? new String[0] : new String[] {"KAFKA_BOOTSTRAP"})
                .ifPresent(brokers -> properties.put("bootstrap.servers", brokers));
        Map<String, Object> settings = new HashMap<>();
        properties.forEach((name, value) -> settings.put(name.toString(), value));
        return new Pipeline(
                through,
                settings.containsKey("bootstrap.servers") ? KafkaClients.of(settings) : null,
                setting(connect, "CONNECT_URL")
                        .map(url -> new ConnectApi(url, connectorName(url)))
                        .orElse(null));
    }

    private String connectorName(String url) {
        if (connector != null) {
            return connector.strip();
        }
        try {
            return uncheckedDb()
                    .call(sql -> sql.text(
                            "select coalesce(connector, name || '-outbox') from waybill.relay, waybill.source"));
        } catch (SqlFailure e) {
            String name = databaseUrl().part("PGDBNAME");
            return new ConnectApi(url, "").nameFor(name).orElse(name + "-outbox");
        }
    }

    /** For operations that do not talk to Kafka. */
    OutboxOperations operations() {
        Db checked = db();
        return new JdbcOutboxOperations(checked, new Replay(checked, KafkaClients.of(Map.of()), TopicSettings.DEFAULT));
    }
}
