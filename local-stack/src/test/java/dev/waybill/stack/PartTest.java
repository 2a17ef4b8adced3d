package dev.waybill.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartTest {

    @Test
    void aTakenPortIsNamedWithTheWayToMoveIt() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Part part = new PostgresServer(Home.temporary(), "orders-db", taken.getLocalPort(), "x");
            assertThatThrownBy(part::start)
                    .hasMessageContaining("Port " + taken.getLocalPort())
                    .hasMessageContaining("WAYBILL_ORDERS_DB_PORT");
        }
    }

    @Test
    void aPartThatFailsShowsItsLog() {
        Part part = TestServers.newPostgres().with("wal_level", "nonsense");
        assertThatThrownBy(part::start)
                .hasMessageContaining("ended while starting")
                .hasMessageContaining("nonsense");
    }

    @Test
    void dataSurvivesAKill() {
        try (PostgresServer server = TestServers.newPostgres()) {
            server.start();
            Database database = server.database("kept");
            database.execute("create table t as select 1");
            server.kill();
            assertThat(server.isReady()).isFalse();
            server.start();
            assertThat(database.count("t")).isOne();
        }
    }

    @Test
    void aReusedProcessIdIsNotTakenForOurs(@TempDir Path folder) throws IOException {
        PidFile file = new PidFile(folder.resolve("part.pid"));
        file.record(ProcessHandle.current().pid());
        assertThat(file.process()).isPresent();
        Files.writeString(file.path(), ProcessHandle.current().pid() + "\nanother start time");
        assertThat(file.process()).isEmpty();
    }
}
