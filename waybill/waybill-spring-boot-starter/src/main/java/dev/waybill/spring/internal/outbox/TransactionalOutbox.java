package dev.waybill.spring.internal.outbox;

import dev.waybill.EventSerializer;
import dev.waybill.Outbox;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.internal.outbox.NewEvent;
import dev.waybill.internal.outbox.OutboxWriter;
import dev.waybill.spring.internal.EventObservations;
import dev.waybill.spring.internal.TransactionManagers;
import java.sql.Connection;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The {@link Outbox} that joins Spring's transactions. */
public final class TransactionalOutbox implements Outbox {
    private final DataSource dataSource;
    private final EventSerializer serializer;
    private final EventObservations observations;
    private final List<IntConsumer> commitListeners = new CopyOnWriteArrayList<>();

    TransactionalOutbox(DataSource dataSource, EventSerializer serializer, EventObservations observations) {
        this.observations = observations;
        this.dataSource = dataSource;
        this.serializer = serializer;
    }

    /** The listener gets the number of events of each commit, on the committing thread. */
    public void onCommit(IntConsumer listener) {
        commitListeners.add(listener);
    }

    @Override
    public List<UUID> publishAll(Collection<?> events, Map<String, String> headers) {
        Optional<TransactionBuffer> buffer = requireTransaction();
        List<NewEvent> checked = events.stream()
                .map(event -> observations.publishing(event, headers, all -> NewEvent.of(event, all, serializer)))
                .toList();
        // A transaction manager that is not a bean does not tell us of its commits, so there the write cannot wait.
        buffer.ifPresentOrElse(open -> open.add(this, checked), () -> write(checked));
        return checked.stream().map(NewEvent::id).toList();
    }

    /** What the running transaction has published, and will write when it commits. */
    public List<NewEvent> unwritten() {
        return TransactionBuffer.current().map(TransactionBuffer::events).orElse(List.of());
    }

    private Optional<TransactionBuffer> requireTransaction() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            throw new IllegalStateException("Publishing needs a transaction, so that the event commits with your data."
                    + " Call it from a @Transactional method, or inside a TransactionTemplate.");
        }
        if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            throw new IllegalStateException(
                    "The transaction is read-only, so it cannot store an event. Remove readOnly = true.");
        }
        Optional<TransactionBuffer> buffer = TransactionBuffer.current();
        if (!buffer.map(open -> TransactionManagers.manages(open.manager(), dataSource))
                .orElseGet(() -> TransactionManagers.hasTransaction(dataSource))) {
            throw new IllegalStateException(
                    "The transaction is on another DataSource than the outbox, so the two could not commit together."
                            + " Publish in a transaction on the primary DataSource.");
        }
        return buffer;
    }

    void write(List<NewEvent> events) {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            OutboxWriter.append(new Sql(connection), events);
        } catch (SqlFailure e) {
            // Applications retry on Spring's exceptions, such as those for a deadlock or a serialization failure.
            String task = "Writing to waybill.outbox";
            DataAccessException translated = new SQLExceptionSubclassTranslator().translate(task, null, e.failure());
            throw translated != null ? translated : new UncategorizedSQLException(task, null, e.failure());
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }

    void committed(int events) {
        commitListeners.forEach(listener -> listener.accept(events));
    }
}
