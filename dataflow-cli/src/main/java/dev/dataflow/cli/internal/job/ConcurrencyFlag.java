package dev.dataflow.cli.internal.job;

import dev.dataflow.UsageException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many jobs a process runs at a time. */
final class ConcurrencyFlag {
    @Option(names = "--concurrency", paramLabel = "N", description = "How many jobs run at a time.")
    private @Nullable Integer jobs;

    Optional<Integer> value() {
        if (jobs != null && jobs < 1) {
            throw new UsageException("--concurrency %d would run nothing. Give 1 or more.".formatted(jobs));
        }
        return Optional.ofNullable(jobs);
    }
}
