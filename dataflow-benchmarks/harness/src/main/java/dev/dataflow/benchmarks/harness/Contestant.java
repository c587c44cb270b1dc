package dev.dataflow.benchmarks.harness;

import java.util.Map;

/**
 * One way to do a task.
 *
 * @param step what it does to each row on the way
 */
record Contestant(String name, Role role, Edit step, Install install, Turn turn) {
    enum Role {
        PRODUCT,
        PEER,
        FLOOR
    }

    /** Makes the contestant's own tables, once and untimed. */
    interface Install {
        Install NOTHING = arena -> {};

        void in(Arena arena) throws Exception;
    }

    interface Turn {
        Timing take(Arena arena, Map<String, String> options) throws Exception;
    }
}
