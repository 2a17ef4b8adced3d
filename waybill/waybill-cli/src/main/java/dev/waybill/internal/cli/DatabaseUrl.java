package dev.waybill.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** A database's address, as psql or JDBC write it. */
record DatabaseUrl(String jdbcUrl, Properties properties) {
    private static final Pattern URI_FORM = Pattern.compile("(?i)postgres(?:ql)?://(?:([^:@/]*)(?::(.*))?@)?([^@]*)");

    static DatabaseUrl parse(String text, Map<String, String> environment) {
        Properties given = new Properties();
        Optional.ofNullable(environment.get("PGUSER")).ifPresent(user -> given.setProperty("user", user));
        Optional.ofNullable(environment.get("PGPASSWORD"))
                .ifPresent(password -> given.setProperty("password", password));
        String jdbcUrl = text.strip();
        Matcher uri = URI_FORM.matcher(jdbcUrl);
        if (uri.matches()) {
            jdbcUrl = "jdbc:postgresql://" + uri.group(3);
            Optional.ofNullable(uri.group(1)).ifPresent(user -> given.setProperty("user", decode(user)));
            Optional.ofNullable(uri.group(2)).ifPresent(password -> given.setProperty("password", decode(password)));
        }
        // The driver would log a URL that it cannot read, password included.
        java.util.logging.LogManager.getLogManager().reset();
        if (Driver.parseURL(jdbcUrl, given) == null) {
            throw new IllegalArgumentException(
                    "A database's URL is not valid. Write it as postgresql://user:password@host:5432/name or jdbc:postgresql://host:5432/name.");
        }
        given.setProperty("ApplicationName", "waybill-cli");
        given.setProperty("loginTimeout", "5");
        return new DatabaseUrl(jdbcUrl, given);
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    /** @param name PGHOST, PGPORT or PGDBNAME */
    String part(String name) {
        return requireNonNull(Driver.parseURL(jdbcUrl, properties)).getProperty(name);
    }

    /** Connects at first use, and fails at once, with the server's own words, if it cannot. */
    HikariDataSource open() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(jdbcUrl);
        pool.setDriverClassName(Driver.class.getName());
        pool.setDataSourceProperties(properties);
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(4);
        pool.setConnectionTimeout(5000);
        return pool;
    }

    @Override
    public String toString() {
        return part("PGDBNAME");
    }
}
