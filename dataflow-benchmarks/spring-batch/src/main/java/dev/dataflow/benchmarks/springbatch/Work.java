package dev.dataflow.benchmarks.springbatch;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the job does.
 *
 * @param from the file to read; with none, the table is read
 * @param to the file to write; with none, the table is written
 * @param missing if given, products are synced
 * @param lines whether the file has orders with their lines
 * @param own whether rows become records and pass through the step
 * @param skip whether rows that the database refuses are skipped
 */
@ConfigurationProperties("work")
record Work(
        @Nullable String from,
        @Nullable String to,
        @Nullable String key,
        @Nullable String missing,
        boolean lines,
        boolean own,
        boolean skip,
        @DefaultValue("10000") int chunk) {}
