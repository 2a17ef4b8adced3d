package dev.waybill.internal.jdbc;

import java.sql.SQLException;

/** One of Waybill's own statements failed. */
public final class SqlFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final SQLException failure;

    SqlFailure(SQLException failure) {
        super(failure.getMessage(), failure);
        this.failure = failure;
    }

    public SQLException failure() {
        return failure;
    }

    public boolean isPermissionDenied() {
        return "42501".equals(failure.getSQLState());
    }
}
