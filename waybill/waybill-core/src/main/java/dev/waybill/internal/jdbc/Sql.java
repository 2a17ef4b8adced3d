package dev.waybill.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs statements on one connection. */
public final class Sql {
    private final Connection connection;

    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record ArrayOf(String type, Object[] values) {}

    public Sql(Connection connection) {
        this.connection = connection;
    }

    /** A parameter that holds one value of each item, as an SQL array of the given type. */
    public static <T> Object array(String type, Collection<T> items, Function<T, @Nullable Object> value) {
        Object[] values = type.equals("bytea") ? new byte[items.size()][] : new Object[items.size()];
        return new ArrayOf(type, items.stream().map(value).toArray(size -> values));
    }

    public static Instant instant(ResultSet row, String column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    public static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
        return row.getObject(column) == null ? null : instant(row, column);
    }

    /** Runs any number of statements without parameters. */
    public void script(String statements) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(statements);
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    /** Returns the number of changed rows, or -1 for a query. */
    public int execute(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            statement.execute();
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    public <T> List<T> list(String sql, Row<T> mapper, @Nullable Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            List<T> result = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    result.add(mapper.read(rows));
                }
            }
            return result;
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    public <T> Optional<T> first(String sql, Row<T> mapper, @Nullable Object... parameters) {
        return list(sql, mapper, parameters).stream().findFirst();
    }

    public <T> T one(String sql, Row<T> mapper, @Nullable Object... parameters) {
        return first(sql, mapper, parameters).orElseThrow(() -> new IllegalStateException("No row from: " + sql));
    }

    public long number(String sql, @Nullable Object... parameters) {
        return one(sql, row -> row.getLong(1), parameters);
    }

    public boolean test(String sql, @Nullable Object... parameters) {
        return one(sql, row -> row.getBoolean(1), parameters);
    }

    public String text(String sql, @Nullable Object... parameters) {
        return one(sql, row -> row.getString(1), parameters);
    }

    /** A {@link Duration} is bound as milliseconds. */
    private void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            if (value instanceof ArrayOf array) {
                statement.setArray(i + 1, connection.createArrayOf(array.type(), array.values()));
            } else if (value instanceof Instant instant) {
                statement.setObject(i + 1, instant.atOffset(ZoneOffset.UTC));
            } else if (value instanceof Duration duration) {
                statement.setLong(i + 1, duration.toMillis());
            } else {
                statement.setObject(i + 1, value);
            }
        }
    }
}
