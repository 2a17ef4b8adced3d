package dev.waybill.spring.internal;

import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

/** Tells which database a transaction is on. */
public final class TransactionManagers {
    public static final boolean JPA = ClassUtils.isPresent("org.springframework.orm.jpa.JpaTransactionManager", null);

    private TransactionManagers() {}

    public static boolean manages(PlatformTransactionManager manager, DataSource dataSource) {
        DataSource managed = manager instanceof DataSourceTransactionManager jdbc
                ? jdbc.getDataSource()
                : JPA && manager instanceof JpaTransactionManager jpa ? jpa.getDataSource() : null;
        return managed != null
                && TransactionSynchronizationUtils.unwrapResourceIfNecessary(managed)
                        .equals(TransactionSynchronizationUtils.unwrapResourceIfNecessary(dataSource));
    }

    /** A connection that is merely bound to the thread, as JdbcTemplate binds one, does not count. */
    public static boolean hasTransaction(DataSource dataSource) {
        TransactionTemplate joining = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
        joining.setPropagationBehavior(TransactionDefinition.PROPAGATION_MANDATORY);
        try {
            joining.executeWithoutResult(status -> {});
            return true;
        } catch (IllegalTransactionStateException none) {
            return false;
        }
    }
}
