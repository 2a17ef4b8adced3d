package dev.waybill.internal.inbox;

import dev.waybill.internal.Causes;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.regex.Pattern;

/** Tells the faults that are no event's from the rest. */
final class Blame {
    /** Connection; deadlock and serialization; resources; shutdown and cancellation; I/O; a lock's timeout. */
    private static final Pattern SQL_STATES = Pattern.compile("(08|40|53|57|58)...|55P03");

    private Blame() {}

    static boolean isInfrastructure(Throwable failure) {
        return Causes.of(failure)
                .anyMatch(cause -> cause instanceof SQLTransientException
                        || cause instanceof SQLRecoverableException
                        || (cause instanceof SQLException sql
                                && SQL_STATES
                                        .matcher(String.valueOf(sql.getSQLState()))
                                        .matches())
                        || cause instanceof SocketException
                        || cause instanceof SocketTimeoutException
                        || cause instanceof UnknownHostException
                        || cause instanceof HttpTimeoutException
                        || cause instanceof InterruptedException
                        || cause instanceof OutOfMemoryError);
    }
}
