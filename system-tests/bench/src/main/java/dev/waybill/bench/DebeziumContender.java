package dev.waybill.bench;

import dev.waybill.stack.ConnectorFile;
import dev.waybill.stack.TestServers;
import java.util.Map;

/** Debezium with its EventRouter: on its defaults, or with Waybill's settings for speed. */
final class DebeziumContender extends PlainOutbox {
    private final BenchConnector connector;

    DebeziumContender(Rig rig, boolean tuned) {
        super(rig);
        ConnectorFile file = TestServers.connectorFor(database);
        file.config()
                .keySet()
                .removeIf(name -> !name.matches("name|connector.class|plugin.name|slot.name|topic.prefix|database.*")
                        && !(tuned && BenchConnector.TUNING.matcher(name).matches()));
        file.config()
                .putAll(Map.of(
                        "publication.name",
                        "plain",
                        "table.include.list",
                        "public.outbox",
                        "transforms",
                        "outbox",
                        "transforms.outbox.type",
                        "io.debezium.transforms.outbox.EventRouter"));
        connector = new BenchConnector(rig, file);
    }

    @Override
    void start() {
        connector.start();
    }

    @Override
    void settle() {
        Rig.require("Debezium streams", () -> BenchConnector.readers(database) == 1);
    }

    @Override
    void stop() {
        connector.stop(database);
    }

    @Override
    void remove() {
        connector.remove();
        super.remove();
    }
}
