package dev.dataflow.benchmarks.springbatch;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the job does.
 *
 * @param from the files to read, each on a thread of its own; with none, a table is read
 * @param to the file to write; with none, a table is written
 * @param source the URL of another database, whose table is read
 * @param missing if given, products are synced
 * @param lines whether the file has orders with their lines
 */
@ConfigurationProperties("work")
record Work(
        @DefaultValue List<String> from,
        @Nullable String to,
        @Nullable String source,
        @Nullable String table,
        @Nullable String key,
        @Nullable String missing,
        boolean lines,
        @DefaultValue("10000") int chunk) {}
