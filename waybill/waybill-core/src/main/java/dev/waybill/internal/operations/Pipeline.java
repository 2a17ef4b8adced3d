package dev.waybill.internal.operations;

import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.kafka.KafkaClients;
import org.jspecify.annotations.Nullable;

/**
 * The ways to one database's pipeline.
 *
 * @param kafka null where Kafka's address is not known
 * @param connect null where Connect's address is not known
 */
public record Pipeline(
        Db db, @Nullable KafkaClients kafka, @Nullable ConnectApi connect) {

    public KafkaClients requireKafka() {
        if (kafka == null) {
            throw new IllegalArgumentException("This needs Kafka. Give its address with --kafka or KAFKA_BOOTSTRAP.");
        }
        return kafka;
    }
}
