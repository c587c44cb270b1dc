package dev.dataflow.spring.batch.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.file.FlatFileParseException;
import org.springframework.core.NestedExceptionUtils;

/**
 * An {@link ItemReader} whose {@link ExecutionContext} is its position. Any item may turn out to be the last of a batch,
 * so the context is updated after each, except for the two readers whose {@code update} does more than take notes.
 */
public final class ItemReaderAdapter<T> implements Reader<T> {
    private static final int JPA_ITEMS_BETWEEN_UPDATES = 1_000;
    private static final String FINGERPRINT = "dataflow.source.fingerprint";

    private final ItemReader<? extends T> reader;
    private final @Nullable ItemStream stream;
    private final DelegateChain parts;

    /** Its update commits the consumer's offsets, which must wait until the items are written. */
    private final boolean acknowledgesOnUpdate;

    /** Its update clears the entity manager, after which a step could not load the item's lazy associations. */
    private final boolean detachesOnUpdate;

    private ExecutionContext state = new ExecutionContext();
    private @Nullable ItemReaderFiles files;
    private @Nullable SavedContext position;
    private @Nullable FlatFileParseException unparsed;

    public ItemReaderAdapter(ItemReader<? extends T> reader) {
        this.reader = reader;
        this.stream = reader instanceof ItemStream itemStream ? itemStream : null;
        this.parts = new DelegateChain(reader);
        this.acknowledgesOnUpdate = parts.include("KafkaItemReader");
        this.detachesOnUpdate = parts.include("JpaCursorItemReader");
        if (parts.include("AmqpItemReader") || parts.include("JmsItemReader")) {
            throw new DataflowException("An AmqpItemReader or a JmsItemReader acknowledges each message as it reads it"
                    + " outside a transaction, so a crash or a dry run would lose messages. Use Rabbit.read, or a"
                    + " Reader that acknowledges in Position.committed().");
        }
    }

    @Override
    public void open(RunContext context) throws Exception {
        parts.initialize();
        files = new ItemReaderFiles(parts.resources());
        if (stream == null) {
            return;
        }
        SavedContext saved = context.resumeFrom().map(SavedContext::decode).orElse(SavedContext.NONE);
        state = saved.restore();
        if (context.resumeFrom().isPresent()) {
            checkSameSource(state.remove(FINGERPRINT), context);
        }
        stream.open(state);
        for (int i = 0; i < saved.itemsSince(); i++) {
            reader.read();
        }
        if (!acknowledgesOnUpdate) {
            stream.update(state);
            position = state.isEmpty() ? null : SavedContext.of(state);
        }
    }

    private void checkSameSource(@Nullable Object before, RunContext context) {
        String name = reader.getClass().getSimpleName();
        if (before == null) {
            context.notice(
                    ("The job resumed after item %d, where %s had stopped, and cannot tell whether its source has"
                                    + " changed since. If items before that were added or removed, retry it from the start.")
                            .formatted(context.counts().read(), name));
        } else if (!before.equals(Objects.requireNonNull(files).fingerprint())) {
            throw new DataflowException(("The file that %s reads has changed since the job began, so the job cannot go"
                            + " on in the middle. Put the file back, or retry it from the start.")
                    .formatted(name));
        }
    }

    @Override
    public @Nullable T read() throws Exception {
        if (position != null && position.itemsSince() >= JPA_ITEMS_BETWEEN_UPDATES) {
            position = save();
        }
        unparsed = null;
        try {
            T item = reader.read();
            if (item == null) {
                Objects.requireNonNull(files).checkUnchanged();
            }
            advance();
            return item;
        } catch (FlatFileParseException e) {
            // Without a cause, it is about a record that never ends, after which no line could be trusted.
            if (e.getCause() == null) {
                throw e;
            }
            unparsed = e;
            advance();
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            throw new RejectedItemException(Objects.requireNonNullElseGet(cause.getMessage(), cause::toString), e);
        }
    }

    private void advance() {
        if (position != null) {
            position = detachesOnUpdate ? position.next() : save();
        }
    }

    private SavedContext save() {
        Objects.requireNonNull(stream).update(state);
        return SavedContext.of(state);
    }

    @Override
    public @Nullable Position position() {
        SavedContext reached = position;
        return reached == null ? null : () -> encode(reached);
    }

    /** Called before each commit, which must hold nothing that was read from a changed file. */
    private String encode(SavedContext reached) {
        Objects.requireNonNull(files).checkUnchanged();
        String fingerprint = files.fingerprint();
        return (fingerprint == null ? reached : reached.with(FINGERPRINT, fingerprint)).encode();
    }

    @Override
    public Origin origin() {
        return unparsed == null
                ? Origin.UNKNOWN
                : new Origin(unparsed.getLineNumber(), Row.of(Map.of("line", String.valueOf(unparsed.getInput()))), 0);
    }

    @Override
    public ReaderTraits<T> traits() {
        return Reader.super.traits().withRestorer((input, context) -> {
            throw new RejectedItemException(
                    "A Spring Batch reader cannot parse a single line again. Put the line in a file, and import that.");
        });
    }

    @Override
    public void finish() {
        if (stream != null && acknowledgesOnUpdate) {
            stream.update(state);
        }
    }

    @Override
    public void close() {
        if (stream != null) {
            stream.close();
        }
    }
}
