package dev.waybill.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A PostgreSQL cluster with logical decoding and password authentication. */
public final class PostgresServer extends Part {
    public static final String SUPERUSER = "postgres";
    public static final String CDC_USER = "waybill_cdc";
    private static final boolean ROOT =
            Commands.run(List.of("id", "-u"), Map.of()).output().strip().equals("0");

    private final String password;
    private final Map<String, String> settings = new LinkedHashMap<>();

    /** Every role that this class creates has the given password. */
    public PostgresServer(Home home, String name, int port, String password) {
        super(home, name, port);
        this.password = password;
        settings.put("listen_addresses", Ports.HOST);
        settings.put("port", Integer.toString(port));
        settings.put("unix_socket_directories", "");
        settings.put("wal_level", "logical");

        settings.put("max_replication_slots", "100");
        settings.put("max_wal_senders", "30");
        settings.put("max_connections", "200");
        // Unlike POSIX shared memory, files in the data folder do not outlive a killed server.
        settings.put("dynamic_shared_memory_type", "mmap");
    }

    /** Takes effect at the next start. */
    public PostgresServer with(String setting, String value) {
        settings.put(setting, value);
        return this;
    }

    @Override
    List<String> prepare() throws IOException {
        Path bin = PostgresBinaries.directory();
        Path cluster = data().resolve("cluster");
        List<String> asUser = unprivileged();
        if (!Files.exists(cluster)) {
            Path fresh = data().resolve("fresh");
            Home.delete(fresh);
            Path passwordFile = Files.writeString(data().resolve("password"), password);
            Commands.require(Commands.concat(
                    asUser,
                    bin.resolve("initdb").toString(),
                    "-D",
                    fresh.toString(),
                    "-U",
                    SUPERUSER,
                    "--pwfile=" + passwordFile,
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C",
                    "--no-sync"));
            Files.delete(passwordFile);
            // In the file, where ALTER SYSTEM can override it.
            Files.writeString(
                    fresh.resolve("postgresql.conf"), "max_slot_wal_keep_size = 2GB\n", StandardOpenOption.APPEND);
            Files.move(fresh, cluster);
        }
        List<String> command =
                new ArrayList<>(Commands.concat(asUser, bin.resolve("postgres").toString(), "-D", cluster.toString()));
        settings.forEach((setting, value) -> command.addAll(List.of("-c", setting + "=" + value)));
        return command;
    }

    /**
     * Starts a streaming standby of this server, on a free port.
     *
     * @param syncSlots whether failover slots may be copied to it, which takes PostgreSQL 17
     */
    public PostgresServer standby(String name, boolean syncSlots) {
        PostgresServer standby = new PostgresServer(home(), name, Ports.free(), password);
        try {
            Files.createDirectories(standby.data());
        } catch (IOException e) {
            throw new StackException("Cannot create a folder for " + name, e);
        }
        String slot = name.replace('-', '_');
        Commands.require(Commands.concat(
                standby.unprivileged(),
                PostgresBinaries.directory().resolve("pg_basebackup").toString(),
                "-d",
                superuserUri("postgres"),
                "-D",
                standby.data().resolve("cluster").toString(),
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-sync",
                "--create-slot",
                "--slot=" + slot));
        standby.with("hot_standby_feedback", syncSlots ? "on" : "off").start();
        return standby;
    }

    /** PostgreSQL refuses to run as root. */
    private List<String> unprivileged() {
        if (!ROOT) {
            return List.of();
        }
        if (Commands.works("unshare", "-U", "true")) {
            return List.of("unshare", "-U");
        }
        // Without user namespaces: run as nobody, who keeps the right to enter root's folders.
        Commands.require(List.of("chown", "65534:65534", data().toString()));
        return List.of(
                "setpriv",
                "--reuid=65534",
                "--regid=65534",
                "--clear-groups",
                "--inh-caps=+dac_override",
                "--ambient-caps=+dac_override",
                "--securebits=+no_setuid_fixup");
    }

    @Override
    String stopSignal() {
        return "INT";
    }

    @Override
    public boolean isReady() {
        try (Connection connection = connect("postgres")) {
            return connection.isValid(2);
        } catch (SQLException notYet) {
            return false;
        }
    }

    public String password() {
        return password;
    }

    public String jdbcUrl(String database) {
        return "jdbc:postgresql://" + Ports.HOST + ":" + port() + "/" + database;
    }

    public String superuserUri(String database) {
        return "postgresql://" + SUPERUSER + ":" + password + "@" + Ports.HOST + ":" + port() + "/" + database;
    }

    /** Connects as the superuser. */
    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(database), SUPERUSER, password);
    }

    /** Creates, unless it exists, a service's database with an owner of the same name and the connector's role. */
    public Database database(String name) {
        Database cluster = new Database(this, "postgres");
        if (cluster.count("pg_roles where rolname = ?", CDC_USER) == 0) {
            cluster.execute("create role " + CDC_USER + " login replication password '" + password + "'");
        }
        if (cluster.count("pg_roles where rolname = ?", name) == 0) {
            // Replication lets the service repair its own slot.
            cluster.execute("create role " + name + " login replication password '" + password + "'");
        }
        if (cluster.count("pg_database where datname = ?", name) == 0) {
            cluster.execute("create database " + name + " owner " + name);
        }
        Database database = new Database(this, name);
        database.execute("create schema if not exists waybill authorization " + name
                + "; grant usage on schema waybill to " + CDC_USER);
        return database;
    }
}
