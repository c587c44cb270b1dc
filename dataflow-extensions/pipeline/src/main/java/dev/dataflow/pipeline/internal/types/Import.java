package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Row;
import dev.dataflow.UsageException;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.job.Inline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/** Loads a file into a table . */
public record Import(NamedConnections connections) implements DataflowType<Import.Options> {
    public record Options(
            Path from,
            String table,
            @Inline TableWriteOptions write,
            @Default("") List<String> groupBy,
            Optional<Integer> maxGroupSize,
            @Default("1") int partitions,
            @Default("false") boolean uniqueKeys,
            @Default("100") int maxRejectionsInARow,
            Optional<Long> minItems,
            @Default("{}") ReadOptions read,
            Optional<String> connection) {
        public Options {
            // Opens nothing, but refuses an unknown ending before a job is recorded.
            Formats.read(from, read);
            write.check((path, message) -> {
                throw new UsageException(
                        path.size() == 1 ? message : "In '%s': %s".formatted(String.join(".", path), message));
            });
            if (!groupBy.isEmpty() && write.supply().children().size() != 1) {
                throw new UsageException(
                        "'groupBy' makes one list of the lines. Name its table, and no other, as in children.lines=order_lines.");
            }
            if (!groupBy.isEmpty() && partitions > 1) {
                throw new UsageException("A partition might end inside a group. Leave out 'partitions'.");
            }
            if (maxGroupSize.filter(lines -> lines < 1 || groupBy.isEmpty()).isPresent()) {
                throw new UsageException("'maxGroupSize' takes 1 or more, and needs 'groupBy'.");
            }
            if (maxRejectionsInARow < 1) {
                throw new UsageException(
                        "'maxRejectionsInARow' cannot be %d. Give 1 or more.".formatted(maxRejectionsInARow));
            }
            if (minItems.filter(count -> count < 1).isPresent()) {
                throw new UsageException("'minItems' cannot be %d. Give 1 or more.".formatted(minItems.get()));
            }
            Partition.checkCount(partitions);
            if (partitions > 1 && minItems.isPresent()) {
                throw new UsageException(
                        "No partition knows whether the file is short. Leave out 'partitions' or 'minItems'.");
            }
            if (partitions > 1 && write.changes().gathers()) {
                throw new UsageException(
                        "An atomic load or a sync is applied by one job as a whole. Leave out 'partitions'.");
            }
            if (partitions > 1 && write.effectiveMode() == TableWriteOptions.Mode.REPLACE) {
                throw new UsageException("A table is replaced by one job as a whole. Leave out 'partitions'.");
            }
            if (partitions > 1 && write.effectiveMode() != TableWriteOptions.Mode.INSERT && !uniqueKeys) {
                throw new UsageException(
                        "Partitions write in no order, so the last row of a repeated key might not win."
                                + " Leave out 'partitions', or set 'uniqueKeys' if no key repeats in the file.");
            }
        }
    }

    @Override
    public String label() {
        return "Load a file into a table";
    }

    @Override
    public List<Partition> partitions(Options options, JobContext job) throws IOException {
        if (options.partitions() == 1) {
            return List.of();
        }
        options.connection().ifPresent(connections::checked);
        FileSource source = FileSource.of(options.from());
        return options.read().format() != null || source.name().matches("(?is).*\\.[ct]sv")
                ? Csv.partitions(source, options.read(), options.partitions())
                : source.partitions(options.partitions());
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        DataSource database = connections.get(options.connection(), job);
        FileSource source = FileSource.of(options.from()).partitionOf(job);
        DataflowBuilder<Row> rows = DataflowBuilder.from(Formats.read(source, Row.class, options.read()));
        if (!options.groupBy().isEmpty()) {
            rows = rows.groupBy(
                    options.groupBy(),
                    options.write().supply().children().keySet().iterator().next());
            rows = options.maxGroupSize().map(rows::maxGroupSize).orElse(rows);
        }
        rows = options.minItems().map(rows::minItems).orElse(rows);
        return rows.writer(options.write().writer(database, options.table(), options.uniqueKeys(), List.of(), job))
                .failAfterRejectionsInARow(options.maxRejectionsInARow())
                .build();
    }
}
