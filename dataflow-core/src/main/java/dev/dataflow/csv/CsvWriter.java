package dev.dataflow.csv;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.Columns;
import dev.dataflow.file.internal.Output;
import dev.dataflow.value.ToRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes items as the records of one CSV file. */
@SuppressWarnings("NullAway.Init") // Set by prepare, which the engine calls first.
final class CsvWriter implements BatchWriter<Object> {
    // Small batches stay in the processor's cache and die young, and there is no commit whose cost to spread.
    private static final int BATCH = 2_000;

    private final FileTarget target;
    private final WriteOptions options;
    private final ToRow toRow = new ToRow();
    private RunContext context;
    private Output output;
    private Dialect dialect;
    private RecordBuffer records;
    private @Nullable Columns columns;
    private List<String> existingHeader = List.of();

    CsvWriter(FileTarget target, WriteOptions options) {
        this.target = target;
        this.options = options;
    }

    @Override
    public List<String> columns() {
        return Objects.requireNonNullElse(options.headers(), List.of());
    }

    @Override
    public Guarantee guarantee(RunContext run) {
        return Output.guarantee(target);
    }

    @Override
    public boolean writesInBackground() {
        return true;
    }

    @Override
    public int batchSize() {
        return BATCH;
    }

    @Override
    public void prepare(RunContext run) throws IOException {
        context = run;
        output = Output.open(target, options.append(), run);
        try {
            dialect = Dialect.of(target.name(), options);
            FileSource.Part file = output.existing();
            if (file != null) {
                ExistingCsv existing = ExistingCsv.read(file, options);
                dialect = existing.dialect();
                existingHeader = options.writeHeaders() ? existing.header() : List.of();
            }
            if (options.headers() != null) {
                start(options.headers());
            }
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(output, e::addSuppressed);
            throw e;
        }
    }

    private Columns start(List<String> names) throws IOException {
        Columns chosen = new Columns(existingHeader.isEmpty() ? names : existingHeader);
        String mismatch = chosen.mismatch(names);
        if (!mismatch.isEmpty()) {
            throw new DataflowException("Cannot append to %s, whose columns are %s: this run %s. Write to another file."
                    .formatted(output.name(), existingHeader, mismatch));
        }
        columns = chosen;
        records = new RecordBuffer(dialect, options, chosen.names());
        if (!options.append()) {
            output.stream().write(beginning());
        }
        return chosen;
    }

    /** What stands before the first row of a new file. */
    private byte[] beginning() throws IOException {
        ByteArrayOutputStream beginning = new ByteArrayOutputStream();
        if (dialect.bom()) {
            beginning.write("\ufeff".getBytes(dialect.charset()));
        }
        if (columns != null && !columns.names().isEmpty() && options.writeHeaders()) {
            try {
                records.addHeader();
            } catch (RejectedItemException e) {
                throw new DataflowException("Cannot write the header of " + output.name() + ". " + e.getMessage(), e);
            }
            records.drainTo(beginning);
        }
        return beginning.toByteArray();
    }

    @Override
    public void writeAll(Batch<?> batch) {
        List<?> items = batch.items();
        try {
            for (int i = 0; i < items.size(); i++) {
                try {
                    add(toRow.apply(items.get(i)));
                } catch (RejectedItemException e) {
                    batch.reject(i, String.valueOf(e.getMessage()));
                }
            }
        } catch (IOException e) {
            throw output.failure(e);
        }
    }

    private void add(Row row) throws IOException {
        int[] order = (columns == null ? start(row.header().names()) : columns).order(row);
        records.add(row, order);
        if (records.isFull()) {
            records.drainTo(output.stream());
        }
    }

    @Override
    public void finish() {
        try (Output open = output) {
            if (columns == null) {
                start(context.header().map(Header::names).orElse(existingHeader));
            }
            records.drainTo(output.stream());
            open.commit(this::joint);
        } catch (IOException e) {
            throw output.failure(e);
        }
    }

    /** Looks at the file again, since another job may have begun it or added to it while this one ran. */
    private byte[] joint(FileSource.@Nullable Part file) throws IOException {
        if (file == null) {
            return beginning();
        }
        ExistingCsv now = ExistingCsv.read(file, options);
        List<String> names = Objects.requireNonNull(columns).names();
        boolean headed = !now.header().isEmpty() && options.writeHeaders() && !names.isEmpty();
        if (headed && !(now.header().equals(names) && now.dialect().delimiter() == dialect.delimiter())) {
            throw new DataflowException(
                    "Cannot append to %s: its header became %s while this job ran. Run the job again."
                            .formatted(output.name(), now.header()));
        }
        ByteArrayOutputStream joint = new ByteArrayOutputStream();
        if (ExistingCsv.endsInOpenLine(file, dialect)) {
            joint.write(dialect.lineEnd().getBytes(dialect.charset()));
        }
        if (now.header().isEmpty()) {
            joint.write(beginning());
        }
        return joint.toByteArray();
    }

    @Override
    public void abort() throws IOException {
        output.close();
    }
}
