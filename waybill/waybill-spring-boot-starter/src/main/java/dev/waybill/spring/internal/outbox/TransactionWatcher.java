package dev.waybill.spring.internal.outbox;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Gives each transaction of each transaction manager bean a {@link TransactionBuffer}, and writes it before the commit.
 *
 * <p>A synchronization's own {@code beforeCommit} would be too early: other synchronizations may publish after it, and
 * Spring does not call it at all when it is registered during that phase. A listener runs after all of them.
 */
final class TransactionWatcher implements BeanPostProcessor {

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager
                && bean instanceof PlatformTransactionManager platform) {
            manager.addListener(new Listener(platform));
        }
        return bean;
    }

    private record Listener(PlatformTransactionManager manager) implements TransactionExecutionListener {

        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            if (failure == null
                    && transaction.isNewTransaction()
                    && TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionBuffer.open(manager, (TransactionStatus) transaction);
            }
        }

        @Override
        public void beforeCommit(TransactionExecution transaction) {
            TransactionBuffer.current()
                    .filter(buffer -> buffer.belongsTo(transaction))
                    .ifPresent(TransactionBuffer::close);
        }
    }
}
