package dev.waybill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.jdbc.Sql;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.springframework.jdbc.core.JdbcTemplate;

/** The usual home-made poller, done well: 1,000 rows at a time, asynchronous sends, and 10 ms of rest when idle. */
final class ClaimAndMark extends PlainOutbox {
    private final Loop loop = new Loop();

    ClaimAndMark(Rig rig) {
        super(rig);
        new JdbcTemplate(pool)
                .execute(
                        "drop publication plain; alter table outbox add n bigserial, add sent boolean default false; create index on outbox (n) where not sent");
    }

    @Override
    void start() {
        loop.start(running -> {
            try (Producer<byte[], byte[]> producer = rig.newProducer(0);
                    Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                while (running.getAsBoolean()) {
                    List<Future<RecordMetadata>> sent = new Sql(connection)
                            .list(
                                    """
                            update outbox set sent = true
                            where ctid = any (array(select ctid from outbox where not sent order by n limit 1000 for update skip locked))
                            returning id, aggregateid, payload""",
                                    row -> producer.send(new ProducerRecord<>(
                                            topic,
                                            null,
                                            row.getBytes(2),
                                            row.getBytes(3),
                                            List.of(new RecordHeader(
                                                    "id", row.getString(1).getBytes(UTF_8))))));
                    for (Future<RecordMetadata> each : sent) {
                        each.get();
                    }
                    connection.commit();
                    Thread.sleep(sent.isEmpty() ? 10 : 0);
                }
            }
        });
    }

    @Override
    void stop() {
        loop.stop();
    }
}
