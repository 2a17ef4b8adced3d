package dev.waybill.internal.inbox;

import dev.waybill.internal.jdbc.Sql;
import java.util.function.Consumer;

/** The application's transactions, which handlers join. */
public interface Transactions {

    /** Runs the work in a new transaction, and commits unless it throws. */
    void run(Consumer<Sql> work);

    /** Called in the transaction after each handler call: writes what an ORM holds back, and lets it forget its entities. */
    default void settle() {}
}
