package dev.waybill.bench;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationStream;

/** CDC's limit: pgoutput straight into a producer, with no framework and no care for failures. */
final class BarePgoutput extends PlainOutbox {
    private final Loop loop = new Loop();

    BarePgoutput(Rig rig) {
        super(rig);
        database.execute("select pg_create_logical_replication_slot(?, 'pgoutput')", database.name());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The consumer checks that every event arrives.
    void start() {
        Properties login = new Properties();
        login.putAll(Map.of(
                "user",
                database.name(),
                "password",
                rig.postgres.password(),
                "replication",
                "database",
                "assumeMinServerVersion",
                "15",
                "preferQueryMode",
                "simple"));
        loop.start(running -> {
            try (Producer<byte[], byte[]> producer = rig.newProducer(0);
                    Connection connection = DriverManager.getConnection(database.jdbcUrl(), login)) {
                PGReplicationStream stream = connection
                        .unwrap(PGConnection.class)
                        .getReplicationAPI()
                        .replicationStream()
                        .logical()
                        .withSlotName(database.name())
                        .withSlotOption("proto_version", 1)
                        .withSlotOption("publication_names", "plain")
                        .start();
                while (running.getAsBoolean()) {
                    ByteBuffer message = stream.readPending();
                    if (message == null) {
                        Thread.sleep(1);
                    } else if (message.get(message.position()) == 'I') {
                        // The payload is the last column.
                        byte[] payload = new byte[256];
                        message.get(message.limit() - payload.length, payload);
                        producer.send(new ProducerRecord<>(topic, Arrays.copyOfRange(payload, 6, 15), payload));
                    }
                }
                stream.setFlushedLSN(stream.getLastReceiveLSN());
                stream.forceUpdateStatus();
            }
        });
    }

    @Override
    void stop() {
        loop.stop();
    }
}
