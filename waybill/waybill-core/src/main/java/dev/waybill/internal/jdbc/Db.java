package dev.waybill.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Lends connections to Waybill's own work, apart from any transaction of the application.
 *
 * @param timeout how long a statement may go unanswered, so that a dead network cannot hang a thread; zero for no limit
 */
public record Db(DataSource dataSource, Duration timeout) {

    public Db(DataSource dataSource) {
        this(dataSource, Duration.ofSeconds(60));
    }

    public Db withTimeout(Duration other) {
        return new Db(dataSource, other);
    }

    /** Each statement commits by itself. */
    public <T> T call(Function<Sql, T> work) {
        return lend(true, work);
    }

    public int execute(String statement, @Nullable Object... parameters) {
        return call(sql -> sql.execute(statement, parameters));
    }

    /** One READ COMMITTED transaction, whatever the pool's default is. */
    public <T> T transaction(Function<Sql, T> work) {
        return lend(false, sql -> {
            sql.execute("set transaction isolation level read committed");
            return work.apply(sql);
        });
    }

    /**
     * A transaction that does not wait for the disk or for a standby. A crash can undo it, but only together with all
     * that came after it in the WAL.
     */
    public <T> T unhurried(Function<Sql, T> work) {
        return lend(false, sql -> {
            sql.execute("set transaction isolation level read committed; set local synchronous_commit = off");
            return work.apply(sql);
        });
    }

    private <T> T lend(boolean autoCommit, Function<Sql, T> work) {
        try (Connection connection = dataSource.getConnection()) {
            boolean oldAutoCommit = connection.getAutoCommit();
            int oldTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
            connection.setAutoCommit(autoCommit);
            try {
                T result = work.apply(new Sql(connection));
                if (!autoCommit) {
                    connection.commit();
                }
                return result;
            } finally {
                if (!connection.isClosed()) {
                    if (!autoCommit) {
                        connection.rollback();
                    }
                    connection.setAutoCommit(oldAutoCommit);
                    connection.setNetworkTimeout(Runnable::run, oldTimeout);
                }
            }
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }
}
