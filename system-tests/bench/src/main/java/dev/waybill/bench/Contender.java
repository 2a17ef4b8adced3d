package dev.waybill.bench;

import dev.waybill.stack.Database;

/** One way from a transaction to Kafka, with a database and a topic of its own. */
abstract class Contender {
    final Rig rig;
    final Database database;
    final String topic;

    Contender(Rig rig) {
        this.rig = rig;
        database = rig.newDatabase();
        topic = rig.newTopic(database.name());
    }

    /** Commits one event, while the relay runs. */
    abstract void write(int n);

    /** Commits events one to a transaction, while the relay is stopped. */
    abstract void fill(int from, int count);

    abstract void start();

    abstract void stop();

    /** Returns once a started relay is in its steady state. */
    void settle() {}

    void remove() {}

    /** Only the filling skips the wait for the disk, and it is not measured. */
    final void fillWith(String statementOfN, int from, int count) {
        Rig.inParallel(
                2,
                0,
                2,
                half -> database.execute("do $$ begin perform set_config('synchronous_commit', 'off', false); for n in "
                        + (from + half) + ".." + (from + count - 1) + " by 2 loop " + statementOfN
                        + "; commit; end loop; end $$"));
        database.execute("analyze");
    }
}
