package dev.dataflow.jdbc.internal.relation;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * How far the insert of a batch has got, for the next one, which follows it a step behind: that inserts its parents while
 * this inserts its children. Each table so gets its rows, and its ids, in order.
 */
final class TreeProgress {
    /** The next batch may hold locks while it waits, and no database can see a circle that passes through here. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    enum Inserted {
        NOTHING,
        PARENTS,
        /** Or all but the last children, which have their {@link IdReservation ids}. */
        ALL
    }

    private Inserted inserted = Inserted.NOTHING;
    private boolean broken;
    private boolean followed;

    synchronized void reach(Inserted step) {
        inserted = step;
        notifyAll();
    }

    /**
     * Called before each try at writing. If the batch is written again or in parts, the next must wait for its turn, and
     * stop first: the two could deadlock over keys that both have.
     */
    synchronized void begin(boolean whole) throws InterruptedException {
        if (!broken && (!whole || inserted != Inserted.NOTHING)) {
            breakOff();
            await(() -> !followed);
        }
    }

    synchronized void breakOff() {
        broken = true;
        notifyAll();
    }

    /** Waits for this step, and says whether the next batch may go on. That must then {@link #leave}. */
    synchronized boolean follow(Inserted step) throws InterruptedException {
        followed = await(() -> broken || inserted.compareTo(step) >= 0) && !broken;
        notifyAll();
        return followed;
    }

    synchronized void leave() {
        followed = false;
        notifyAll();
    }

    synchronized boolean isBroken() {
        return broken;
    }

    private boolean await(BooleanSupplier condition) throws InterruptedException {
        long end = System.nanoTime() + PATIENCE_NANOS;
        while (!condition.getAsBoolean() && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
        return condition.getAsBoolean();
    }
}
