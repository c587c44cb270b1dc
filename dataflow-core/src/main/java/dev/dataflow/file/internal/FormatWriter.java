package dev.dataflow.file.internal;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;

/** Writes items as the rows of one file, in a format that only has to turn rows into bytes. */
@SuppressWarnings("NullAway.Init") // Set by prepare, which the engine calls first.
public final class FormatWriter implements BatchWriter<Object> {
    // Small batches stay in the processor's cache and die young, and there is no commit whose cost to spread.
    private static final int BATCH = 2_000;

    private final FileTarget target;
    private final WriteOptions options;
    private final Format format;
    private final ToRow toRow;
    private RunContext context;
    private OpenTarget output;
    private RowEncoder encoder;
    private RowShaper shaper;

    /** @param format has its own options set, and has checked the others */
    public FormatWriter(Format format, FileTarget target, WriteOptions options) {
        this.target = target;
        this.options = options;
        this.toRow = ToRow.titled(Objects.requireNonNullElse(options.headers(), List.of()));
        this.format = format;
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        return traits(BatchWriter.super.traits(), target, options);
    }

    static WriterTraits<Object> traits(WriterTraits<Object> defaults, FileTarget target, WriteOptions options) {
        return defaults.withColumns(Objects.requireNonNullElse(options.headers(), List.of()))
                .withGuarantee(OpenTarget.guarantee(target))
                .withBatchSize(BATCH)
                .withBackgroundWrites();
    }

    @Override
    public void prepare(RunContext run) throws IOException {
        context = run;
        shaper = new RowShaper(options, run);
        output = OpenTarget.open(target, options.append(), run);
        try {
            encoder = format.encoder(new Format.Output(output.name(), output.stream(), options, output.existing()));
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(output, e::addSuppressed);
            throw e;
        }
    }

    @Override
    public void writeAll(Batch<?> batch) {
        for (int i = 0; i < batch.size(); i++) {
            try {
                encoder.add(shaper.apply(toRow.apply(batch.items().get(i)), batch));
            } catch (RejectedItemException e) {
                batch.reject(i, String.valueOf(e.getMessage()));
            } catch (IOException e) {
                throw output.failure(e);
            }
        }
    }

    @Override
    public void finish() {
        try (OpenTarget open = output) {
            encoder.end(context.header().map(Header::titles).orElse(List.of()));
            encoder.notices().forEach((topic, text) -> context.notice(open.name() + topic, open.name() + ": " + text));
            open.commit(encoder);
        } catch (IOException e) {
            throw output.failure(e);
        }
    }

    @Override
    public void abort() throws IOException {
        output.close();
    }
}
