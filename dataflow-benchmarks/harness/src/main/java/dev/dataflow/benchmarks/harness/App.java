package dev.dataflow.benchmarks.harness;

import java.nio.file.Path;
import java.util.Locale;

/** A runnable jar, with its own libraries and no others. */
enum App {
    EXAMPLES,
    OWN_TYPES,
    JPA,
    SHIPPER,
    BULK_LOOP,
    SPRING_BATCH,

    DB_SCHEDULER;

    static final Path ROOT = Path.of(System.getProperty("project.root", ".")).toAbsolutePath();
    static final Path BENCHMARKS = ROOT.resolve("dataflow-benchmarks");

    Path jar() {
        String module = name().toLowerCase(Locale.ROOT).replace('_', '-');
        return this == EXAMPLES
                ? ROOT.resolve("dataflow-examples/target/dataflow-examples.jar")
                : BENCHMARKS.resolve("%1$s/target/benchmark-%1$s.jar".formatted(module));
    }
}
