package dev.waybill.internal.embedded;

import dev.waybill.internal.SetupException;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.cdc.ConnectorSettings;
import dev.waybill.internal.cdc.EmbeddedEngines;
import dev.waybill.internal.kafka.Sender;
import java.util.Map;
import java.util.Properties;

/** Turns the application's database settings into Debezium's. */
public final class DebeziumEngines implements EmbeddedEngines {

    @Override
    public Connector create(
            String jdbcUrl, String user, String password, Map<String, String> overrides, Sender sender) {
        Properties url = org.postgresql.Driver.parseURL(jdbcUrl, null);
        if (url == null || url.getProperty("PGHOST").contains(",")) {
            throw new SetupException(
                    "Embedded mode needs a jdbc:postgresql: URL with one host, and the DataSource has another.",
                    "Set waybill.embedded.url to the primary's own URL.");
        }
        String database = url.getProperty("PGDBNAME");
        Map<String, String> settings = ConnectorSettings.recommended();
        settings.keySet()
                .removeIf(name -> name.matches(
                        "(key|value|header)\\.converter.*|producer\\..*|topic\\.creation\\..*|errors\\.tolerance"));
        settings.put("database.hostname", url.getProperty("PGHOST"));
        settings.put("database.port", url.getProperty("PGPORT"));
        settings.put("database.dbname", database);
        settings.put("database.user", url.getProperty("user", user));
        settings.put("database.password", url.getProperty("password", password));
        url.stringPropertyNames().stream()
                .filter(name -> name.startsWith("ssl"))
                .forEach(name -> settings.put("database." + name, url.getProperty(name)));
        String slot = ConnectorSettings.slotFor(database, "_embedded");
        settings.put("name", slot);
        settings.put("topic.prefix", slot);
        settings.put("slot.name", slot);
        // The slot is the only offset that outlives the engine, so any instance can go on from it.
        settings.put("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
        settings.put("offset.flush.interval.ms", "200");
        // The supervisor does the retrying, and needs to see the failure.
        settings.put("errors.max.retries", "0");
        settings.put("slot.max.retries", "0");
        settings.put("record.processing.threads", "1");
        settings.putAll(overrides);
        return new EmbeddedConnector(new ConnectorSettings(settings), sender);
    }
}
