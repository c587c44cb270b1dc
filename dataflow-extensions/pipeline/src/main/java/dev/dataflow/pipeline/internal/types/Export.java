package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.UsageException;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.jdbc.Jdbc;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;

/** Writes a table, a query or a job's changes to a file. */
public record Export(NamedConnections connections) implements DataflowType<Export.Options> {
    public record Options(
            Optional<String> table,
            Optional<String> query,
            Path to,
            @Default("{}") WriteOptions write,
            Optional<String> connection,
            Optional<Long> changesOf) {
        public Options {
            // Opens nothing, but refuses an unknown ending before a job is recorded.
            Formats.write(to, write);
            if (table.isPresent() == query.isPresent()) {
                throw new UsageException("Give either 'table' or 'query'.");
            }
            if (changesOf.isPresent() && table.isEmpty()) {
                throw new UsageException(
                        "'changesOf' gives what a job has changed in a table. Give 'table' instead of 'query'.");
            }
        }
    }

    @Override
    public String label() {
        return "Write a table or a query to a file";
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        DataSource database = connections.get(options.connection(), job);
        Reader<Row> rows = options.changesOf().isPresent()
                ? new ChangedRows(
                        database,
                        options.table().orElseThrow(),
                        options.changesOf().get())
                : options.table().isPresent()
                        ? Jdbc.read(database, options.table().get())
                        : Jdbc.query(database, options.query().orElseThrow());
        return DataflowBuilder.from(rows)
                .writer(Formats.write(options.to(), options.write()))
                .build();
    }
}
