package dev.waybill.bench;

import dev.waybill.internal.wire.Json;
import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import java.util.regex.Pattern;

/** A connector that can be stopped while a backlog builds. */
record BenchConnector(Rig rig, ConnectorFile file) {
    /** The settings that are about speed. */
    static final Pattern TUNING = Pattern.compile(
            "poll\\.interval\\.ms|max\\.(batch|queue)\\..*|extended\\.headers.*|statistics\\..*|producer\\.override\\..*");

    void start() {
        rig.worker.start();
        boolean exists = Http.get(url()).ok();
        Rig.require(
                "Connect takes the connector",
                () -> Http.send(
                                "PUT",
                                url() + (exists ? "/resume" : "/config"),
                                exists ? "" : Json.MAPPER.writeValueAsString(file.config()))
                        .ok());
    }

    void stop(Database database) {
        Rig.require(
                "the connector stops",
                () -> Http.send("PUT", url() + "/stop", "").ok() && readers(database) == 0);
    }

    static long readers(Database database) {
        return database.count("pg_replication_slots where active and database = current_database()");
    }

    void remove() {
        Http.send("DELETE", url(), "");
    }

    private String url() {
        return rig.worker.url() + "/connectors/" + file.name();
    }
}
