package dev.waybill.internal.cdc;

import java.util.Map;
import dev.waybill.internal.kafka.Sender;
import java.util.ServiceLoader;

/** Found through {@link ServiceLoader} when waybill-debezium-embedded is on the class path. */
public interface EmbeddedEngines {

    /** @param overrides Debezium settings that replace Waybill's */
    Connector create(String jdbcUrl, String user, String password, Map<String, String> overrides, Sender sender);
}
