package dev.waybill.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.internal.SetupException;
import dev.waybill.internal.jdbc.Db;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class MigrationsTest {
    private final Database database = TestServers.newDatabase();
    private final Db db = new Db(database.dataSource());

    @Test
    void instancesThatStartAtOnceApplyEachMigrationOnce() throws Exception {
        database.execute("drop schema waybill");
        CyclicBarrier together = new CyclicBarrier(8);
        ExecutorService instances = Executors.newFixedThreadPool(8);
        Callable<String> start = () -> {
            together.await();
            Migrations.apply(db);
            return StoredSettings.claimSource(db, null, TestServers.unique("app"));
        };
        Set<String> sources = new HashSet<>();
        for (Future<String> started : instances.invokeAll(Collections.nCopies(8, start))) {
            sources.add(started.get());
        }
        instances.shutdown();

        assertThat(database.count("waybill.migration")).isEqualTo(Migrations.latest());
        assertThat(sources).hasSize(1);
    }

    @Test
    void thePublicationIsNarrowInsertOnlyAndNeverRecreated() {
        Migrations.apply(db);
        String oid = database.value("select oid from pg_publication");
        Migrations.apply(db);

        assertThat(database.column("select oid from pg_publication")).containsExactly(oid);
        assertThat(database.count("pg_publication where pubinsert and not (pubupdate or pubdelete or pubtruncate)"))
                .isOne();
        assertThat(database.column("select tablename from pg_publication_tables"))
                .containsExactlyInAnyOrder("outbox", "heartbeat");
    }

    @Test
    void theScriptForADbaGivesASchemaThatPassesTheCheck() {
        assertThatThrownBy(() -> Migrations.verify(db))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("no schema waybill");

        db.transaction(sql -> {
            sql.script(Migrations.script(0));
            return 0;
        });
        assertThatCode(() -> Migrations.verify(db)).doesNotThrowAnyException();
    }

    @Test
    void aNewerSchemaIsRefused() {
        Migrations.apply(db);
        database.execute("insert into waybill.migration values (999)");
        assertThatThrownBy(() -> Migrations.apply(db))
                .hasMessageContaining("version 999")
                .hasMessageContaining("Upgrade");
    }

    @Test
    void aRoleWithoutTheRightToCreateIsToldWhatToDo() {
        database.execute(
                "drop schema waybill; revoke create on database " + database.name() + " from " + database.name());
        assertThatThrownBy(() -> Migrations.apply(db)).hasMessageContaining("Grant CREATE");
    }

    @Test
    void aRoleNamedWaybillDoesNotLoseItsOwnTablesToOurSchema() {
        Db shadowed = new Db(TestServers.postgres().database("waybill").dataSource());
        assertThatThrownBy(() -> Migrations.apply(shadowed)).hasMessageContaining("set search_path = public");
    }

    @Test
    void theSourceIsNamedOnceAndAContradictionIsRefused() {
        Migrations.apply(db);
        assertThat(StoredSettings.claimSource(db, null, "Order Service")).isEqualTo("Order-Service");
        assertThat(StoredSettings.claimSource(db, null, "renamed")).isEqualTo("Order-Service");
        assertThatThrownBy(() -> StoredSettings.claimSource(db, "other", null))
                .hasMessageContaining("publishes as 'Order-Service'");
    }
}
