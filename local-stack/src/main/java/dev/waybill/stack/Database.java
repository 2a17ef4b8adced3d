package dev.waybill.stack;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** One database of a {@link PostgresServer}. Statements run as the superuser, each on a new connection. */
public record Database(PostgresServer server, String name) {

    public String jdbcUrl() {
        return server.jdbcUrl(name);
    }

    /** Connects as the database's owner, as its service would. */
    public DataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(jdbcUrl());
        source.setUser(name);
        source.setPassword(server.password());
        return source;
    }

    /** The {@code spring.datasource} settings for the database's owner. */
    public Map<String, String> springSettings() {
        return Map.of(
                "spring.datasource.url", jdbcUrl(),
                "spring.datasource.username", name,
                "spring.datasource.password", server.password());
    }

    public void execute(String sql, Object... parameters) {
        column(sql, parameters);
    }

    /** Counts the rows of {@code from}, which may end in a where clause. */
    public long count(String from, Object... parameters) {
        return Long.parseLong(value("select count(*) from " + from, parameters));
    }

    public String value(String sql, Object... parameters) {
        return column(sql, parameters).get(0);
    }

    /** The first column of each row, as text. */
    public List<String> column(String sql, Object... parameters) {
        try (Connection connection = server.connect(name);
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<String> values = new ArrayList<>();
            if (statement.execute()) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    values.add(String.valueOf(rows.getString(1)));
                }
            }
            return values;
        } catch (SQLException e) {
            throw new StackException("SQL failed in " + name, e);
        }
    }
}
