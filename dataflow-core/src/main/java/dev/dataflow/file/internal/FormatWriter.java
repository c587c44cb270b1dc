package dev.dataflow.file.internal;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** Writes items as the rows of one file, in a format that only has to turn rows into bytes. */
@SuppressWarnings("NullAway.Init") // Set by prepare, which the engine calls first.
public final class FormatWriter implements BatchWriter<Object> {
    // Small batches stay in the processor's cache and die young, and there is no commit whose cost to spread.
    private static final int BATCH = 2_000;

    private final FileTarget target;
    private final WriteOptions options;
    private final IOFunction<OpenTarget, Encoder> format;
    private final ToRow toRow = new ToRow();
    private RunContext context;
    private OpenTarget output;
    private Encoder encoder;
    private @Nullable SparseRowFiller gaps;
    private @Nullable ColumnRetyper retyper;

    /** Turns the rows of one file into bytes. */
    public interface Encoder {
        /** @throws RejectedItemException if the format cannot hold this row, of which nothing is then written */
        void add(Row row) throws IOException;

        /** Takes the reader's columns, or none, for a file that has got no row. */
        void end(List<String> knownColumns) throws IOException;

        /** Where the options could not be followed, by topic. */
        default Map<String, String> notices() {
            return Map.of();
        }

        default OpenTarget.Joint joint() {
            return existing -> new byte[0];
        }
    }

    public FormatWriter(FileTarget target, WriteOptions options, Function<OutputStream, Encoder> format) {
        this(output -> format.apply(output.stream()), target, options);
    }

    /** For a format that looks at the file to which it appends. */
    public FormatWriter(IOFunction<OpenTarget, Encoder> format, FileTarget target, WriteOptions options) {
        this.target = target;
        this.options = options;
        this.format = format;
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        return BatchWriter.super
                .traits()
                .withColumns(Objects.requireNonNullElse(options.headers(), List.of()))
                .withGuarantee(OpenTarget.guarantee(target))
                .withBatchSize(BATCH)
                .withBackgroundWrites();
    }

    @Override
    public void prepare(RunContext run) throws IOException {
        context = run;
        retyper = ColumnRetyper.of(options, run);
        output = OpenTarget.open(target, options.append(), run);
        try {
            encoder = format.apply(output);
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(output, e::addSuppressed);
            throw e;
        }
    }

    @Override
    public void writeAll(Batch<?> batch) {
        for (int i = 0; i < batch.size(); i++) {
            try {
                Row row = toRow.apply(batch.items().get(i));
                if (retyper != null) {
                    row = retyper.apply(row);
                }
                encoder.add(row.header().isSparse() ? gaps(row, batch).fill(row) : row);
            } catch (RejectedItemException e) {
                batch.reject(i, String.valueOf(e.getMessage()));
            } catch (IOException e) {
                throw output.failure(e);
            }
        }
    }

    private SparseRowFiller gaps(Row first, Batch<?> batch) {
        if (gaps == null) {
            gaps = new SparseRowFiller(
                    options.headers() != null
                            ? options.headers()
                            : SparseRowFiller.columnsOf(first.header(), batch.items()));
        }
        return gaps;
    }

    @Override
    public void finish() {
        try (OpenTarget open = output) {
            encoder.end(context.header().map(Header::names).orElse(List.of()));
            encoder.notices().forEach((topic, text) -> context.notice(open.name() + topic, open.name() + ": " + text));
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
