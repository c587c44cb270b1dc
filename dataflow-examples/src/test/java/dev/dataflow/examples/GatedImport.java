package dev.dataflow.examples;

import static org.awaitility.Awaitility.await;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Guarantee;
import dev.dataflow.JobContext;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/**
 * An import in small batches, so that a signal often finds a transaction open. With {@code --gate.at} and {@code
 * --gate.file}, a process makes that file at row 2,000 and waits, in the step or inside the transaction, until it is gone.
 */
@Component
class GatedImport implements DataflowType<GatedImport.Options> {
    record Options(Path from, String table) {}

    private final Environment environment;

    GatedImport(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        DataflowBuilder<Row> load = DataflowBuilder.from(Csv.read(options.from()))
                .step(row -> pass("step", row))
                .writer(Jdbc.insert(job.dataSource(), options.table()))
                .batchSize(250);
        return (environment.containsProperty("gate.at") ? load.writer(new InTransaction()) : load).build();
    }

    private Row pass(String place, Row row) throws IOException {
        if ("2000".equals(row.text("id")) && place.equals(environment.getProperty("gate.at"))) {
            Path gate = Files.createFile(Path.of(environment.getRequiredProperty("gate.file")));
            await().atMost(Deployment.PATIENCE).until(() -> Files.notExists(gate));
        }
        return row;
    }

    private final class InTransaction implements Writer<Row> {
        @Override
        public void write(Row row) throws IOException {
            pass("transaction", row);
        }

        @Override
        public WriterTraits<Row> traits() throws Exception {
            return Writer.super.traits().withGuarantee(Guarantee.EXACTLY_ONCE);
        }
    }
}
