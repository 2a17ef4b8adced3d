package dev.waybill.spring;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PreUpdate;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.domain.AbstractAggregateRoot;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** A small JPA domain. */
final class Accounts {
    private Accounts() {}

    @Configuration(proxyBeanMethods = false)
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Setup {}

    @EventType(name = "Deposited", aggregate = "account")
    record Deposited(@AggregateId String account, long amount) {}

    interface Repository extends JpaRepository<Account, String> {}

    @Entity(name = "account")
    static class Account extends AbstractAggregateRoot<Account> {
        @Id
        String id;

        long balance;

        transient Runnable onFlush = () -> {};

        Account() {}

        Account(String id) {
            this.id = id;
        }

        Account deposit(long amount) {
            balance += amount;
            return andEvent(new Deposited(id, amount));
        }

        @PreUpdate
        void flushing() {
            onFlush.run();
        }
    }
}
