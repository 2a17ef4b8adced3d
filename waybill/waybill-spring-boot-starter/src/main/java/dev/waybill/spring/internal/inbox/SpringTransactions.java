package dev.waybill.spring.internal.inbox;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.SetupException;
import dev.waybill.internal.inbox.Transactions;
import dev.waybill.internal.jdbc.Sql;
import dev.waybill.spring.internal.TransactionManagers;
import jakarta.persistence.EntityManager;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs the inbox in the transactions of the application's own manager, so that handlers join them. */
record SpringTransactions(DataSource dataSource, PlatformTransactionManager manager) implements Transactions {

    static SpringTransactions on(DataSource dataSource, ListableBeanFactory beans) {
        ObjectProvider<PlatformTransactionManager> managers = beans.getBeanProvider(PlatformTransactionManager.class);
        return Stream.concat(Stream.ofNullable(managers.getIfUnique()), managers.orderedStream())
                .filter(manager -> TransactionManagers.manages(manager, dataSource))
                .findFirst()
                .map(manager -> new SpringTransactions(dataSource, manager))
                .orElseThrow(() -> new SetupException(
                        "No transaction manager works on the primary DataSource, where the inbox is.",
                        "Declare a JdbcTransactionManager or a JpaTransactionManager for it."));
    }

    @Override
    public void run(Consumer<Sql> work) {
        new TransactionTemplate(manager)
                .executeWithoutResult(status -> work.accept(new Sql(DataSourceUtils.getConnection(dataSource))));
    }

    /** Each handler then sees the database as if it had a transaction of its own, and entities do not pile up. */
    @Override
    public void settle() {
        if (TransactionManagers.JPA && manager instanceof JpaTransactionManager jpa) {
            EntityManager entities = requireNonNull(EntityManagerFactoryUtils.getTransactionalEntityManager(
                    requireNonNull(jpa.getEntityManagerFactory())));
            entities.flush();
            entities.clear();
        }
    }
}
