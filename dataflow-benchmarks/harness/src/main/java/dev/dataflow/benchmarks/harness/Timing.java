package dev.dataflow.benchmarks.harness;

import java.time.Duration;

/** The time from a job's stored start to its stored end, and that of its whole process. */
record Timing(Duration job, Duration process) {}
