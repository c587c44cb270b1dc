package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.staging.Staging;
import java.nio.file.Path;
import java.util.Optional;

/** Turns a file into another, through SQL on the table {@code input} if there is any. */
public record Convert(NamedConnections connections) implements DataflowType<Convert.Options> {
    public record Options(
            Path from,
            Path to,
            Optional<String> sql,
            @Default("{}") ReadOptions read,
            @Default("{}") WriteOptions write,
            Optional<String> connection) {
        public Options {
            // Opens nothing, but refuses an unknown ending before a job is recorded.
            Formats.read(from, read);
            Formats.write(to, write);
        }
    }

    @Override
    public String label() {
        return "Turn a file into another, through SQL if wanted";
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        options.connection()
                .map(connections::checked)
                .ifPresent(name -> job.notice(
                        "connection unused",
                        "convert reads and writes only files, so the connection '%s' is not used.".formatted(name)));
        Reader<Row> input = Formats.read(options.from(), options.read());
        Reader<Row> rows =
                options.sql().map(sql -> Staging.of("input", input).read(sql)).orElse(input);
        return DataflowBuilder.from(rows)
                .writer(Formats.write(options.to(), options.write()))
                .build();
    }
}
