package dev.dataflow.examples;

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
import org.springframework.stereotype.Component;

/** Writes a table or a query of the job store's database to a file. */
@Component
class Export implements DataflowType<Export.Options> {
    record Options(
            Optional<String> table,
            Optional<String> query,
            Path to,
            @Default("{}") WriteOptions write) {
        Options {
            // Opens nothing, but refuses an unknown ending before a job is recorded.
            Formats.write(to, write);
            if (table.isPresent() == query.isPresent()) {
                throw new UsageException("Give either 'table' or 'query'.");
            }
        }
    }

    @Override
    public String label() {
        return "Write a table or a query to a file";
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        Reader<Row> rows = options.table().isPresent()
                ? Jdbc.read(job.dataSource(), options.table().get())
                : Jdbc.query(job.dataSource(), options.query().orElseThrow());
        return DataflowBuilder.from(rows)
                .writer(Formats.write(options.to(), options.write()))
                .build();
    }
}
