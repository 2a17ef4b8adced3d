package dev.waybill.stack;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The six parts of the reference system. */
public record WholeSystem(
        KafkaBroker kafka, ConnectWorker connect, ReferenceService orders, ReferenceService inventory) {

    public static WholeSystem in(Home home, java.util.function.ToIntFunction<String> portOfPart, String password) {
        PostgresServer ordersDb = new PostgresServer(home, "orders-db", portOfPart.applyAsInt("orders-db"), password);
        PostgresServer inventoryDb =
                new PostgresServer(home, "inventory-db", portOfPart.applyAsInt("inventory-db"), password);
        KafkaBroker kafka = new KafkaBroker(home, portOfPart.applyAsInt("kafka"));
        ConnectWorker connect = new ConnectWorker(
                home,
                portOfPart.applyAsInt("connect"),
                portOfPart.applyAsInt("connect-metrics"),
                kafka,
                Map.of(
                        "WAYBILL_ORDERS_DB_HOST",
                        Ports.HOST,
                        "WAYBILL_ORDERS_DB_PORT",
                        Integer.toString(ordersDb.port()),
                        "WAYBILL_ORDERS_CDC_PASSWORD",
                        password,
                        "WAYBILL_INVENTORY_DB_HOST",
                        Ports.HOST,
                        "WAYBILL_INVENTORY_DB_PORT",
                        Integer.toString(inventoryDb.port()),
                        "WAYBILL_INVENTORY_CDC_PASSWORD",
                        password));
        BiFunction<String, Database, ReferenceService> service = (name, database) ->
                new ReferenceService(home, name, portOfPart.applyAsInt(name), database, kafka, connect);
        return new WholeSystem(
                kafka,
                connect,
                service.apply("order-service", new Database(ordersDb, "orders")),
                service.apply("inventory-service", new Database(inventoryDb, "inventory")));
    }

    /** In starting order. */
    public List<Part> parts() {
        return List.of(orders.database().server(), inventory.database().server(), kafka, connect, orders, inventory);
    }

    Part part(String name) {
        return parts().stream()
                .filter(part -> part.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no part '" + name + "'."));
    }

    /** Starts what is not running, and registers the connectors. */
    public void up(Consumer<String> progress) {
        parts().forEach(Part::requireFreePort);
        for (List<Part> wave : List.of(parts().subList(0, 3), parts().subList(3, 6))) {
            for (Part part : wave) {
                if (!part.isRunning()) {
                    progress.accept("starting " + part.name());
                    part.launch();
                }
            }
            for (Part part : wave) {
                part.awaitReady();
                progress.accept(part.name() + " is ready on port " + part.port());
            }
        }
        new ConnectorRegistration(connect.url(), Duration.ofMinutes(2), progress).register(ConnectorFile.all());
    }

    public void down(Consumer<String> progress) {
        List<Part> parts = new ArrayList<>(parts());
        Collections.reverse(parts);
        for (Part part : parts) {
            if (part.isRunning()) {
                part.stop();
                progress.accept(part.name() + " stopped");
            }
        }
    }
}
