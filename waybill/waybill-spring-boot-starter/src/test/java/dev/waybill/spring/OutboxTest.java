package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.Outbox;
import dev.waybill.spring.Accounts.Account;
import dev.waybill.spring.Accounts.Deposited;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.LockModeType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class OutboxTest {
    private static final Database database = TestServers.newDatabase();

    @AutoClose
    private static final ConfigurableApplicationContext jpa = new TestApp(database)
            .withJpa()
            .with("spring.datasource.hikari.maximum-pool-size", 32)
            .start();

    @AutoClose
    private static final ConfigurableApplicationContext jdbc = new TestApp(database).start();

    private final String id = TestServers.unique("account-");
    private final Outbox outbox = jpa.getBean(Outbox.class);
    private final Accounts.Repository accounts = jpa.getBean(Accounts.Repository.class);
    private final EntityManager entities =
            SharedEntityManagerCreator.createSharedEntityManager(jpa.getBean(EntityManagerFactory.class));
    private final TransactionTemplate transaction = template(jpa, TransactionDefinition.PROPAGATION_REQUIRED);

    private static TransactionTemplate template(ApplicationContext context, int propagation) {
        TransactionTemplate template = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        template.setPropagationBehavior(propagation);
        return template;
    }

    /** Each stored event of the account, as "sequence:amount". */
    private List<String> stored() {
        return database.column(
                "select sequence || ':' || (payload::json ->> 'amount') from waybill.outbox_text where aggregate_id = ? order by position",
                id);
    }

    @Test
    void rowsAndEventsCommitTogether() {
        UUID eventId = transaction.execute(status -> {
            accounts.save(new Account(id));
            return outbox.publish(new Deposited(id, 5), Map.of("tenant", "a"));
        });

        assertThat(database.count(
                        "account a, waybill.outbox o where a.id = ? and o.id = ? and a.xmin = o.xmin and o.headers ->> 'tenant' = 'a'",
                        id,
                        eventId))
                .isOne();
    }

    @Test
    void aRollbackLeavesNeitherRowNorEvent() {
        transaction.executeWithoutResult(status -> {
            accounts.saveAndFlush(new Account(id));
            outbox.publish(new Deposited(id, 5));
            status.setRollbackOnly();
        });

        assertThat(accounts.existsById(id)).isFalse();
        assertThat(stored()).isEmpty();
    }

    @Test
    void aFailedWriteOfTheEventRollsTheRowBack() {
        database.execute("alter table waybill.outbox add constraint refused check (aggregate_id <> '" + id + "')");

        assertThatThrownBy(() -> accounts.save(new Account(id).deposit(1)))
                .isInstanceOf(org.springframework.dao.DataIntegrityViolationException.class);
        assertThat(accounts.existsById(id)).isFalse();
    }

    @Test
    void springEventsAndDomainEventsReachTheOutbox() {
        accounts.save(new Account(id).deposit(1));
        transaction.executeWithoutResult(status -> {
            jpa.publishEvent(new Deposited(id, 2));
            jpa.publishEvent("not annotated");
            outbox.publishAll(List.of(new Deposited(id, 3), new Deposited(id, 4)));
        });

        assertThat(stored()).containsExactly("1:1", "2:2", "3:3", "4:4");
    }

    @Test
    void publishingNeedsAWritableTransactionOnTheSameDataSource() {
        Runnable publish = () -> outbox.publish(new Deposited(id, 1));
        assertThatThrownBy(publish::run)
                .hasMessageContaining("needs a transaction")
                .hasMessageContaining("@Transactional");
        assertThatThrownBy(() -> template(jpa, TransactionDefinition.PROPAGATION_SUPPORTS)
                        .executeWithoutResult(status -> publish.run()))
                .hasMessageContaining("needs a transaction");
        assertThatThrownBy(() -> template(jdbc, TransactionDefinition.PROPAGATION_REQUIRED)
                        .executeWithoutResult(status -> publish.run()))
                .hasMessageContaining("another DataSource");
        assertThatThrownBy(() -> new TransactionTemplate(new DataSourceTransactionManager(database.dataSource()))
                        .executeWithoutResult(status -> publish.run()))
                .hasMessageContaining("another DataSource");
        transaction.setReadOnly(true);
        assertThatThrownBy(() -> transaction.executeWithoutResult(status -> publish.run()))
                .hasMessageContaining("read-only");
        assertThat(stored()).isEmpty();
    }

    @Test
    void aTransactionManagerThatIsNoBeanWorksToo() {
        TransactionTemplate own =
                new TransactionTemplate(new DataSourceTransactionManager(jpa.getBean(DataSource.class)));
        own.executeWithoutResult(status -> {
            outbox.publish(new Deposited(id, 1));
            status.setRollbackOnly();
        });
        own.executeWithoutResult(status -> outbox.publish(new Deposited(id, 2)));

        assertThat(stored()).containsExactly("1:2");
    }

    @Test
    void aSavepointRollbackLeavesNoEventAndNoGap() {
        Outbox plain = jdbc.getBean(Outbox.class);
        TransactionTemplate nested = template(jdbc, TransactionDefinition.PROPAGATION_NESTED);
        Consumer<Integer> rolledBack = amount -> nested.executeWithoutResult(inner -> {
            plain.publish(new Deposited(id, amount));
            inner.setRollbackOnly();
        });
        nested.executeWithoutResult(outer -> {
            rolledBack.accept(1);
            plain.publish(new Deposited(id, 2));
            rolledBack.accept(3);
            nested.executeWithoutResult(inner -> plain.publish(new Deposited(id, 4)));
        });

        assertThat(stored()).containsExactly("1:2", "2:4");
    }

    @Test
    void anInnerNewTransactionKeepsItsEventsApart() {
        transaction.executeWithoutResult(outer -> {
            outbox.publish(new Deposited(id, 1));
            template(jpa, TransactionDefinition.PROPAGATION_REQUIRES_NEW)
                    .executeWithoutResult(inner -> outbox.publish(new Deposited(id, 2)));
            outbox.publish(new Deposited(id, 3));
        });

        assertThat(stored()).containsExactly("1:2", "2:1", "3:3");
    }

    @Test
    void anEventFromTheLastMomentsIsStoredAndOneFromAfterTheCommitIsRefused() {
        accounts.save(new Account(id));
        AtomicReference<Throwable> late = new AtomicReference<>();
        transaction.executeWithoutResult(status ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        outbox.publish(new Deposited(id, 1));
                    }

                    @Override
                    public void afterCommit() {
                        late.set(catchThrowable(() -> outbox.publish(new Deposited(id, 9))));
                    }
                }));
        transaction.executeWithoutResult(status -> {
            Account account = entities.find(Account.class, id);
            account.balance++;
            account.onFlush = () -> outbox.publish(new Deposited(id, 2));
        });

        assertThat(stored()).containsExactly("1:1", "2:2");
        assertThat(late.get()).hasMessageContaining("already ended");
    }

    @Test
    void writersOfFewAggregatesInOppositeOrdersNeverDeadlockAndLeaveNoGap() throws Exception {
        List<String> ids = List.of(id + "a", id + "b", id + "c");
        ids.forEach(each -> accounts.save(new Account(each)));
        concurrently(32, writer -> {
            Random random = new Random(writer);
            for (int round = 0; round < 15; round++) {
                List<String> order = new ArrayList<>(ids);
                Collections.shuffle(order, random);
                transaction.executeWithoutResult(status -> {
                    // Half take the row lock before publishing; for the others JPA takes it in its last flush.
                    entities.find(
                                    Account.class,
                                    order.get(0),
                                    writer % 2 == 0 ? LockModeType.PESSIMISTIC_WRITE : LockModeType.NONE)
                            .balance++;
                    order.forEach(each -> outbox.publish(new Deposited(each, 1)));
                });
            }
        });

        for (String each : ids) {
            assertThat(database.column(
                            "select sequence from waybill.outbox where aggregate_id = ? order by position", each))
                    .isEqualTo(IntStream.rangeClosed(1, 32 * 15)
                            .mapToObj(Integer::toString)
                            .toList());
        }
    }

    @Test
    void serializableWritersOfUnrelatedAggregatesDoNotConflict() throws Exception {
        transaction.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE);
        concurrently(16, writer -> {
            for (int round = 0; round < 20; round++) {
                int events = 1 + round % 2;
                transaction.executeWithoutResult(
                        status -> outbox.publishAll(Collections.nCopies(events, new Deposited(id + "/" + writer, 1))));
            }
        });

        assertThat(database.count("waybill.outbox where aggregate_id like ?", id + "/%"))
                .isEqualTo(16 * 30);
    }

    private static void concurrently(int threads, Consumer<Integer> work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        for (Future<Object> done : pool.invokeAll(IntStream.range(0, threads)
                .mapToObj(n -> Executors.callable(() -> work.accept(n)))
                .toList())) {
            done.get();
        }
        pool.shutdown();
    }
}
