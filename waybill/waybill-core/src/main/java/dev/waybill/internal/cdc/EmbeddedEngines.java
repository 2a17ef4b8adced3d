package dev.waybill.internal.cdc;

import dev.waybill.internal.kafka.Sender;
import java.util.Map;
import java.util.ServiceLoader;

/** Found through {@link ServiceLoader} when waybill-debezium-embedded is on the class path. */
public interface EmbeddedEngines {

    /**
     * Prepares an engine, and does not start it.
     *
     * @param overrides Debezium settings that replace Waybill's
     */
    Connector create(String jdbcUrl, String user, String password, Map<String, String> overrides, Sender sender);
}
