package dev.waybill.test;

import dev.waybill.EventSerializer;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.outbox.NewEvent;
import dev.waybill.internal.outbox.OutboxWriter;
import dev.waybill.internal.wire.StoredEvent;
import dev.waybill.spring.internal.WaybillSchema;
import dev.waybill.spring.internal.outbox.TransactionalOutbox;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;

/** Shows what code publishes. */
public final class TestOutbox {
    private final DataSource dataSource;
    private final TransactionalOutbox outbox;
    private final EventSerializer serializer;

    TestOutbox(WaybillSchema schema, TransactionalOutbox outbox, EventSerializer serializer) {
        this.dataSource = schema.db().dataSource();
        this.outbox = outbox;
        this.serializer = serializer;
    }

    /**
     * Runs the action, and returns the events that were committed to the database meanwhile, on any thread. In a
     * {@code @Transactional} test, it returns those that the test's transaction would commit.
     */
    public PublishedEvents publishedBy(Runnable action) {
        long before = query(sql -> sql.number("select coalesce(max(position), 0) from waybill.outbox"));
        int buffered = outbox.unwritten().size();
        action.run();

        List<NewEvent> unwritten = outbox.unwritten();
        return new PublishedEvents(
                query(sql -> {
                    Supplier<List<StoredEvent>> read = () -> sql.list(
                            "select " + StoredEvent.COLUMNS
                                    + " from waybill.outbox o where position > ? order by position",
                            StoredEvent::read,
                            before);
                    if (unwritten.size() <= buffered) {
                        return read.get();
                    }
                    // Written on trial, so that they get their real sequence numbers.
                    sql.execute("savepoint waybill_test");
                    OutboxWriter.append(sql, unwritten);
                    Set<String> earlier = unwritten.subList(0, buffered).stream()
                            .map(event -> event.id().toString())
                            .collect(Collectors.toSet());
                    List<StoredEvent> events = read.get().stream()
                            .filter(event -> !earlier.contains(event.id()))
                            .toList();
                    sql.execute("rollback to savepoint waybill_test");
                    return events;
                }),
                serializer);
    }

    private <T> T query(Function<Sql, T> work) {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            return work.apply(new Sql(connection));
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }
}
