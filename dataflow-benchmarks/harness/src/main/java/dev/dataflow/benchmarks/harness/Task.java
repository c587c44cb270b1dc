package dev.dataflow.benchmarks.harness;

import java.util.Map;

/** What the contestants of a case must do, whoever does it. */
interface Task {
    /** Sets up a turn, and gives the options of its job: some of {@code from}, {@code to}, {@code table} and {@code key}. */
    Map<String, String> prepare(Arena arena) throws Exception;

    /** Throws unless the result is right, given what the contestant's step does to a row. Then removes the result. */
    void check(Arena arena, Edit step) throws Exception;
}
