package dev.dataflow.runtime;

import java.time.Duration;

/**
 * A bean that does one pass of background work. Each worker calls it at its interval, and {@code run-pending} once. A
 * pass that throws is logged, and tried again at the next interval.
 */
public interface Duty {
    /** Returns how many things it dealt with. A long pass ends early when its thread is interrupted. */
    int runOnce();

    Duration interval();
}
