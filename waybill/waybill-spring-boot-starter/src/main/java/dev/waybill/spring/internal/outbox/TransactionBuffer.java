package dev.waybill.spring.internal.outbox;

import dev.waybill.internal.outbox.NewEvent;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The events of one transaction, kept until just before its commit.
 *
 * <p>Writing an event locks its aggregate's counter. Done at {@code publish}, that lock would come before the row locks
 * of JPA's later flush in one transaction and after them in another, and the two would deadlock.
 */
final class TransactionBuffer implements TransactionSynchronization {
    private static final Object KEY = new Object();

    private final PlatformTransactionManager manager;
    private final TransactionStatus transaction;
    private final List<NewEvent> events = new ArrayList<>();
    private final IdentityHashMap<Object, Integer> sizeAtSavepoint = new IdentityHashMap<>(2);
    private @Nullable TransactionalOutbox outbox;
    private Phase phase = Phase.OPEN;

    private enum Phase {
        OPEN,
        /** The buffer is written, and JPA's last flush may still run entity callbacks. */
        COMMITTING,
        ENDED
    }

    private TransactionBuffer(PlatformTransactionManager manager, TransactionStatus transaction) {
        this.manager = manager;
        this.transaction = transaction;
    }

    static void open(PlatformTransactionManager manager, TransactionStatus transaction) {
        if (current().isEmpty()) {
            TransactionBuffer buffer = new TransactionBuffer(manager, transaction);
            TransactionSynchronizationManager.registerSynchronization(buffer);
            buffer.resume();
        }
    }

    static Optional<TransactionBuffer> current() {
        return Optional.ofNullable((TransactionBuffer) TransactionSynchronizationManager.getResource(KEY));
    }

    PlatformTransactionManager manager() {
        return manager;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean belongsTo(TransactionExecution other) {
        return transaction == other;
    }

    void add(TransactionalOutbox publisher, List<NewEvent> published) {
        if (phase == Phase.ENDED) {
            throw new IllegalStateException("The transaction has already ended, so the event would be lost."
                    + " Publish before the commit, or in a new transaction (Propagation.REQUIRES_NEW).");
        }
        outbox = publisher;
        events.addAll(published);
        if (phase == Phase.COMMITTING) {
            publisher.write(published);
        }
    }

    List<NewEvent> events() {
        return List.copyOf(events);
    }

    void close() {
        if (outbox != null && !events.isEmpty()) {
            transaction.flush();
            outbox.write(events);
        }
        phase = Phase.COMMITTING;
    }

    @Override
    public void afterCommit() {
        phase = Phase.ENDED;
    }

    @Override
    public void savepoint(Object savepoint) {
        sizeAtSavepoint.put(savepoint, events.size());
    }

    @Override
    public void savepointRollback(Object savepoint) {
        events.subList(Math.min(events.size(), sizeAtSavepoint.getOrDefault(savepoint, events.size())), events.size())
                .clear();
    }

    @Override
    public void suspend() {
        TransactionSynchronizationManager.unbindResource(KEY);
    }

    @Override
    public void resume() {
        TransactionSynchronizationManager.bindResource(KEY, this);
    }

    @Override
    public void afterCompletion(int status) {
        TransactionSynchronizationManager.unbindResourceIfPossible(KEY);
        if (outbox != null && status == STATUS_COMMITTED) {
            outbox.committed(events.size());
        }
    }

    /** First, so that the buffer knows of the end before another synchronization can publish. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }
}
