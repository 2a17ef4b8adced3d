package dev.waybill.drill;

import dev.waybill.stack.Database;
import dev.waybill.stack.Home;
import dev.waybill.stack.Ports;
import dev.waybill.stack.PostgresServer;
import dev.waybill.stack.ReferenceService;
import dev.waybill.stack.Switchboard;
import java.util.ArrayList;
import java.util.List;

/** One service: two instances, and a database that they reach through a switchboard. */
final class Side {
    final String service;
    final Switchboard line;
    final List<ReferenceService> instances = new ArrayList<>();
    volatile Database database;

    Side(Home home, String service, String databaseName) {
        this.service = service;
        database = new Database(
                new PostgresServer(home, databaseName + "-db", Ports.free(), Cluster.PASSWORD), databaseName);
        line = new Switchboard(database.server().port());
    }

    String slot(String mode) {
        return "waybill_" + database.name() + (mode.equals("embedded") ? "_embedded" : "");
    }

    boolean isOnCdc() {
        return database.count("waybill.relay where not polling and fault is null and lease_until > now()") == 1;
    }
}
