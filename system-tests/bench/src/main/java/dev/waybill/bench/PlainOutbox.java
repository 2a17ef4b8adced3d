package dev.waybill.bench;

import com.zaxxer.hikari.HikariDataSource;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The table of Debezium's outbox tutorial, with a text payload so that the bytes are everyone's. */
abstract class PlainOutbox extends Contender {
    static final String TABLE =
            "create table outbox (id uuid primary key, aggregatetype text, aggregateid text, type text, payload text)";

    final HikariDataSource pool = new HikariDataSource();
    private final TransactionTemplate transactions = new TransactionTemplate(new DataSourceTransactionManager(pool));
    private final JdbcTemplate jdbc = new JdbcTemplate(pool);

    PlainOutbox(Rig rig) {
        super(rig);
        pool.setDataSource(database.dataSource());
        jdbc.execute(TABLE + "; grant select on outbox to waybill_cdc; create publication plain for table outbox");
    }

    @Override
    final void write(int n) {
        Payload payload = Payload.of(n);
        transactions.executeWithoutResult(status -> jdbc.update(
                "insert into outbox values (?, ?, ?, 'Measured', ?)",
                UUID.randomUUID(),
                database.name(),
                payload.n(),
                payload.json()));
    }

    @Override
    final void fill(int from, int count) {
        fillWith(
                "insert into outbox values (gen_random_uuid(), '" + database.name()
                        + "', lpad(n::text, 9, '0'), 'Measured', " + Payload.SQL + ")",
                from,
                count);
    }

    @Override
    void remove() {
        pool.close();
    }
}
