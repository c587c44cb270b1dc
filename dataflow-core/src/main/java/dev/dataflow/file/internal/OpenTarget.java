package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.RunContext;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.RowEncoder;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file or stream that is being written. A writer opens it in {@code prepare}, writes to its {@link #stream}, calls {@link #commit} in {@code
 * finish}, and closes it in any case. Closing without a commit leaves a file as it was.
 */
final class OpenTarget implements Closeable {
    static final int BUFFER = 1 << 16;

    private final FileTarget target;
    private final boolean append;
    private final RunContext context;
    private final String name;
    private final @Nullable DraftFile draft;
    private final @Nullable PartitionMark mark;
    private final OutputStream sink;
    private final OutputStream stream;

    private OpenTarget(FileTarget target, boolean append, RunContext context, String name) throws IOException {
        this.target = target;
        this.append = append;
        this.context = context;
        this.name = name;
        this.mark = append ? null : PartitionMark.of(context.job());
        if (target instanceof FileTarget.Streamed streamed) {
            draft = null;
            sink = CloseShieldOutputStream.wrap(streamed.stream());
        } else if (isDevice(target)) {
            draft = null;
            sink = Files.newOutputStream(Path.of(name), StandardOpenOption.APPEND);
        } else if (target instanceof FileTarget.Remote) {
            refuseIfPartial(name, context);
            draft = DraftFile.in(Path.of(System.getProperty("java.io.tmpdir")));
            draft.protectFromOthers();
            sink = draft.stream();
        } else {
            checkReplaceable(Path.of(name));
            draft = draftFor(Path.of(name));
            sink = draft.stream();
        }
        stream = new BufferedOutputStream(Gzip.packing(target.name(), CloseShieldOutputStream.wrap(sink)), BUFFER);
    }

    /** What a writer to this target can promise. */
    static Guarantee guarantee(FileTarget target) {
        return target instanceof FileTarget.Streamed || isDevice(target)
                ? Guarantee.NEVER_RERUN
                : Guarantee.ALL_OR_NOTHING;
    }

    /** Such as a named pipe or /dev/stdout, which a rename would destroy. */
    private static boolean isDevice(FileTarget target) {
        if (!(target instanceof FileTarget.Local) || target.name().contains("{")) {
            return false;
        }
        Path path = Path.of(target.name());
        return path.equals(Path.of("/dev/stdout"))
                || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    static OpenTarget open(FileTarget target, boolean append, RunContext context) {
        String name = target instanceof FileTarget.Streamed
                ? target.name()
                : PathTemplate.fill(target.name(), context.job().slot());
        boolean file = target instanceof FileTarget.Local && !isDevice(target);
        checkAppendable(append, file, name);
        if (file) {
            name = Path.of(name).toAbsolutePath().normalize().toString();
        }

        try {
            return new OpenTarget(target, append, context, name);
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    static void checkAppendable(boolean append, boolean isLocalFile, String name) {
        if (append && !isLocalFile) {
            throw new DataflowException("The option append needs a local file, which %s is not.".formatted(name));
        }
    }

    static void refuseIfPartial(String name, RunContext context) {
        if (context.isPartial()) {
            throw new DataflowException(
                    "This run reads only part of its source, so it must not replace %s. Write to a new local file, or set the option append."
                            .formatted(name));
        }
    }

    private void checkReplaceable(Path file) {
        if (!append) {
            checkReplaceable(file, name, context);
        }
    }

    static void checkReplaceable(Path file, String name, RunContext context) {
        if (!Files.exists(file)) {
            return;
        }
        PartitionMark mark = PartitionMark.of(context.job());
        if (mark == null) {
            refuseIfPartial(name, context);
        } else if (!mark.owns(file)) {
            throw new DataflowException(
                    "This partition must not replace %s, which does not carry its mark. Give each partition a file of its own, or set the option append. If the file is its own, remove it: it is older than the marks, or its file system has no extended attributes."
                            .formatted(name));
        }
    }

    private DraftFile draftFor(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new DataflowException("%s is a folder. Name a file to write.".formatted(file));
        }
        Path folder = Objects.requireNonNull(followed(file).getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        DraftFile created = DraftFile.in(folder);
        if (mark != null) {
            created.mark(mark);
        }
        DraftFile.protectLike(created.path(), file);
        return created;
    }

    /** A link stays a link: the file that it leads to is replaced. */
    private static Path followed(Path file) throws IOException {
        return Files.exists(file) ? file.toRealPath() : file;
    }

    /** The target's name, with its placeholders filled in. */
    String name() {
        return name;
    }

    /** Takes the content, and packs it if the name says so. It is buffered, and a writer may close it. */
    OutputStream stream() {
        return stream;
    }

    /** The file to which this run appends; null if it does not, or the file is missing or empty. */
    FileSource.@Nullable Part existing() throws IOException {
        return append ? contentOf(Path.of(name)) : null;
    }

    /** Null if the file is missing or empty. */
    static FileSource.@Nullable Part contentOf(Path file) throws IOException {
        boolean filled = Files.exists(file) && Files.size(file) > 0;
        return filled ? new FileSource.Part(file.toString(), () -> Files.newInputStream(file)) : null;
    }

    /** Publishes what was written. The encoder is asked only when appending. */
    void commit(RowEncoder encoder) {
        try {
            stream.close();
            sink.flush();
            if (draft != null) {
                publish(draft, encoder);
                context.addOutput(name);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void publish(DraftFile written, RowEncoder encoder) throws IOException {
        if (target instanceof FileTarget.Remote remote) {
            try (OutputStream out = remote.opener().open(name)) {
                written.copyTo(out);
            }
            return;
        }
        Path file = followed(Path.of(name));
        if (append) {
            AppendLock.holding(file, () -> appendTo(file, written, encoder));
            return;
        }
        written.sync();
        if (context.isPartial()) {
            // Another partition may have made the file since this one found it missing.
            AppendLock.holding(file, () -> {
                checkReplaceable(file);
                written.renameTo(file);
            });
        } else {
            written.renameTo(file);
        }
    }

    /** Through a copy, since a crash in the middle of a real append would leave half a row. */
    private void appendTo(Path file, DraftFile written, RowEncoder encoder) throws IOException {
        try (DraftFile whole = draftFor(file)) {
            String before = DraftFolder.stampOf(file);
            beginAppending(existing(), name, encoder, whole.stream());
            written.copyTo(whole.stream());
            whole.sync();
            context.forbidRerun();
            requireUnchanged(file, before);
            whole.renameTo(file);
        }
    }

    /** Writers of one file and of many take different locks, and other programs take none. */
    static void requireUnchanged(Path file, String stamp) throws IOException {
        if (!stamp.equals(DraftFolder.stampOf(file))) {
            throw new DataflowException(
                    "%s changed while this job appended to it, so nothing was added. Run the job again."
                            .formatted(file));
        }
    }

    /** Writes all that comes before the appended rows: the file's bytes as they are, and what the encoder puts after them. */
    static void beginAppending(FileSource.@Nullable Part existing, String name, RowEncoder encoder, OutputStream whole)
            throws IOException {
        byte[] between = encoder.beforeAppended(existing);
        if (existing != null) {
            try (InputStream old = existing.opener().open()) {
                old.transferTo(whole);
            }
        }
        try (OutputStream out = Gzip.packing(name, CloseShieldOutputStream.wrap(whole))) {
            out.write(between);
        }
    }

    /** The failure to report when writing went wrong. */
    DataflowException failure(IOException cause) {
        return failure(name, cause);
    }

    static DataflowException failure(String name, IOException cause) {
        String reason = Objects.requireNonNullElseGet(cause.getMessage(), cause::toString);
        if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof FileAlreadyExistsException) {
            reason += " is no folder";
        }
        return new DataflowException(
                "Cannot write %s: %s. Check its folder's path, permissions and free space.".formatted(name, reason),
                cause);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(sink, draft);
    }
}
