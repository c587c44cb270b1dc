package dev.dataflow.examples;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.UsageException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import java.nio.file.Path;
import java.util.List;
import org.springframework.stereotype.Component;

/** Loads a file into a table of the job store's database. */
@Component
class Import implements DataflowType<Import.Options> {
    record Options(
            Path from,
            String table,
            @Default("") List<String> key,
            @Default("") List<String> update,
            @Default("false") boolean create,
            @Default("{}") ReadOptions read) {
        Options {
            // Opens nothing, but refuses an unknown ending before a job is recorded.
            Formats.read(from, read);
            if (key.isEmpty() && !update.isEmpty()) {
                throw new UsageException("'update' names the columns that an upsert changes. Give its 'key' too.");
            }
        }
    }

    @Override
    public String label() {
        return "Load a file into a table";
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        JdbcWriter table = options.key().isEmpty()
                ? Jdbc.insert(job.dataSource(), options.table())
                : Jdbc.upsert(job.dataSource(), options.table(), options.key().toArray(String[]::new))
                        .updating(options.update().toArray(String[]::new));
        return DataflowBuilder.from(Formats.read(options.from(), options.read()))
                .writer(options.create() ? table.creatingTable() : table)
                .build();
    }
}
