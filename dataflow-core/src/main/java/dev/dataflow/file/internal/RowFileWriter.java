package dev.dataflow.file.internal;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.ToRow;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Writes items as the rows of one file, in a format that only has to turn rows into bytes. */
@SuppressWarnings("NullAway.Init") // Set by prepare, which the engine calls first.
public final class RowFileWriter implements BatchWriter<Object> {
    private static final int BUFFER = 1 << 16;
    private static final int BATCH = 2_000;

    private final FileTarget target;
    private final WriteOptions options;
    private final Function<OutputStream, Encoder> format;
    private final ToRow toRow = new ToRow();
    private RunContext context;
    private Output output;
    private OutputStream stream;
    private Encoder encoder;

    /** Turns the rows of one file into bytes. */
    public interface Encoder {
        /** @throws RejectedItemException if the format cannot hold this row, of which nothing is then written */
        void add(Row row) throws IOException;

        /** Takes the reader's columns, or none, for a file that has got no row. */
        void end(List<String> knownColumns) throws IOException;

        default Output.Joint joint() {
            return existing -> new byte[0];
        }
    }

    public RowFileWriter(FileTarget target, WriteOptions options, Function<OutputStream, Encoder> format) {
        this.target = target;
        this.options = options;
        this.format = format;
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
    public void prepare(RunContext run) {
        context = run;
        output = Output.open(target, options.append(), run);
        stream = new BufferedOutputStream(output.stream(), BUFFER);
        encoder = format.apply(stream);
    }

    @Override
    public void writeAll(Batch<?> batch) {
        for (int i = 0; i < batch.size(); i++) {
            try {
                encoder.add(toRow.apply(batch.items().get(i)));
            } catch (RejectedItemException e) {
                batch.reject(i, String.valueOf(e.getMessage()));
            } catch (IOException e) {
                throw output.failure(e);
            }
        }
    }

    @Override
    public void finish() {
        try (Output open = output) {
            encoder.end(context.header().map(Header::names).orElse(List.of()));
            stream.flush();
            open.commit(encoder.joint());
        } catch (IOException e) {
            throw output.failure(e);
        }
    }

    @Override
    public void abort() throws IOException {
        output.close();
    }
}
