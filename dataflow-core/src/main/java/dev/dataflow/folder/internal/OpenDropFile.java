package dev.dataflow.folder.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.file.internal.WatchedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A dropped file that is being read. It is read through once beforehand: of a file that breaks off half-way nothing is then
 * imported, so that it can be mended and dropped again, and the last item is known when it is handed on.
 */
final class OpenDropFile<T> implements Closeable {
    final ClaimedFile taken;
    final String stamp;

    /** Null if the file cannot be read; it then counts as one item, which is rejected. */
    final @Nullable Reader<T> reader;

    private final WatchedFile watched;
    private long items;
    private long read;
    private @Nullable String fault;

    OpenDropFile(ClaimedFile taken, Path path, Function<Path, Reader<T>> readers, RunContext context) throws Exception {
        this.taken = taken;
        this.watched = new WatchedFile(path);
        this.stamp = stampOf(watched);
        try (Reader<T> trial = readers.apply(path)) {
            if (trial.traits().hasEffects()) {
                throw new IllegalStateException(
                        "A drop folder reads each file twice, so its reader must have no effects. Move the step that has them behind the reader.");
            }
            trial.open(context);
            while (skip(trial, context)) {
                items++;
            }
        } catch (DataflowException e) {
            fault = String.valueOf(e.getMessage()).replace(path.toString(), taken.name());
            items = 1;
        }
        checkUnchanged();
        this.reader = fault == null ? readers.apply(path) : null;
    }

    static String stampOf(WatchedFile file) {
        return file.size() + "@" + file.modifiedMillis();
    }

    private void checkUnchanged() throws IOException {
        if (watched.hasChanged()) {
            throw changed(taken);
        }
    }

    private static boolean skip(Reader<?> reader, RunContext context) throws Exception {
        if (context.isStopping()) {
            throw new InterruptedException("The run was stopped.");
        }
        try {
            return reader.read() != null;
        } catch (RejectedItemException e) {
            return true;
        }
    }

    void open(RunContext context, long itemsToSkip) throws Exception {
        if (reader != null) {
            reader.open(context);
            checkUnchanged();
            while (read < itemsToSkip && skip(reader, context)) {
                read++;
            }
        }
    }

    @Nullable
    String fault() {
        return fault;
    }

    boolean isAtEnd() {
        return read >= items;
    }

    T next() throws Exception {
        read++;
        if (reader == null) {
            throw new RejectedItemException("The file goes to the quarantine. " + fault);
        }
        if (isAtEnd()) {
            checkUnchanged();
        }
        T item;
        try {
            item = reader.read();
        } catch (RejectedItemException e) {
            throw new RejectedItemException(taken.name() + ": " + e.getMessage(), e);
        } catch (DataflowException e) {
            checkUnchanged();
            throw e;
        }
        if (item == null) {
            throw changed(taken);
        }
        return item;
    }

    static DataflowException changed(ClaimedFile taken) {
        return new DataflowException(("%s changed while it was being imported. Give its sender more time with quietFor,"
                        + " or have it upload under a name that ends in .part.")
                .formatted(taken.name()));
    }

    DropFolderPosition place() {
        return new DropFolderPosition(taken.owner(), taken.number(), read, isAtEnd(), stamp);
    }

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
        }
    }
}
