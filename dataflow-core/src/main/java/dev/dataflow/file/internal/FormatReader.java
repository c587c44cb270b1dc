package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.RowDecoder;
import dev.dataflow.file.internal.table.MalformedRows;
import dev.dataflow.file.internal.table.TableRows;
import dev.dataflow.internal.FilePosition;
import dev.dataflow.internal.Rereadable;
import dev.dataflow.value.FromRow;
import dev.dataflow.value.JobSpellings;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.internal.ColumnMatch;
import dev.dataflow.value.internal.RowMapper;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of a source in any format, as rows or records. A position is a file and a count of its rows, so
 * resuming parses its way there: that works alike for gzip, any encoding and fields of several lines.
 *
 * @param <T> {@link Row}, a record or a bean
 */
@SuppressWarnings("NullAway.Init") // Set by open, which the engine calls first.
public final class FormatReader<T> implements Rereadable<T> {
    private static final int ROWS_BETWEEN_CHECKS = 16_384;

    private final FileSource source;
    private final Class<T> type;
    private final Format format;
    private final ReadOptions options;
    private final @Nullable FileSlice slice;
    private RunContext context;
    private List<FileSource.Part> parts;
    private ReadProgress share;
    private RowDecoder rows;
    private @Nullable InputStream content;
    private @Nullable InputStream range;
    private @Nullable Header firstHeader;
    private @Nullable FromRow<T> mapper;
    private @Nullable Once fingerprint;
    private @Nullable Row input;
    private @Nullable Predicate<Row> likeLast;
    private @Nullable T last;
    private String file = "";
    private int part;
    private int endPart;
    private long taken;

    public FormatReader(Format format, FileSource source, Class<T> type, ReadOptions options) {
        this.source = source;
        this.type = type;
        this.format = format.withOptions(options.formatOptions());
        this.options = options;
        this.slice = source instanceof FileSlice.Source share ? share.slice() : null;
    }

    private record Place(
            Once fingerprint,
            int part,
            long taken,
            @Override String file) implements FilePosition {
        @Override
        public String encode() {
            return part + ":" + taken + ":" + fingerprint.get();
        }
    }

    private static final class Once {
        private final Supplier<String> supplier;
        private @Nullable String value;

        Once(Supplier<String> supplier) {
            this.supplier = supplier;
        }

        synchronized String get() {
            if (value == null) {
                value = supplier.get();
            }
            return value;
        }
    }

    @Override
    public void open(RunContext run) throws IOException {
        context = run;
        // A type that cannot be made or validated fails the job before any file is touched.
        mapper = null;
        mapper(run);
        FileSource.Listing listing = whole() instanceof LocalFiles local ? local.list(run::notice) : source.list();
        parts = listing.parts();
        share = new ReadProgress(source, parts);
        fingerprint = listing.fingerprint() == null ? null : new Once(listing.fingerprint());
        endPart = slice == null ? parts.size() : slice.toPart();
        if (slice != null && (fingerprint == null || !fingerprint.get().equals(slice.fingerprint()))) {
            throw new DataflowException(
                    ("%s has changed since the job was split, so its partitions would not fit together."
                                    + " Put the old file back, or look at what was written and retry the whole job from the start.")
                            .formatted(source.name()));
        }
        if (run.resumeFrom().isPresent()) {
            resume(run.resumeFrom().get().split(":", 3));
        } else if (!parts.isEmpty()) {
            openPart(0);
            if (slice != null && slice.fromPart() > 0) {
                // As in a whole run, the first file settles what a later one leaves open.
                firstHeader = rows.header();
                openPart(slice.fromPart());
            }
        }
    }

    /** The {@link RowDecoder#details} of the file that was opened last. */
    public Map<String, String> details() {
        return rows.details();
    }

    private FileSource whole() {
        return source instanceof FileSlice.Source sliced ? sliced.whole() : source;
    }

    private void resume(String[] place) throws IOException {
        if (fingerprint == null || place.length < 3 || !fingerprint.get().equals(place[2])) {
            throw new DataflowException(
                    ("%s has changed since the job's checkpoint, so the job cannot go on from there."
                                    + " Put the old file back, or look at what was written and retry the job from the start.")
                            .formatted(source.name()));
        }
        openPart(Integer.parseInt(place[0]));
        for (long target = Long.parseLong(place[1]); taken < target; taken++) {
            try {
                rows.next();
            } catch (RejectedItemException e) {
                // The earlier attempt has stored it.
            }
        }
    }

    private void openPart(int index) throws IOException {
        close();
        part = index;
        file = parts.get(index).name();
        taken = 0;
        List<String> expected = type == Row.class ? context.targetColumns() : RowMapper.titlesOf(type);
        String fileColumn = options.fileColumn();
        if (fileColumn != null) {
            expected = expected.stream()
                    .filter(name -> !Names.key(name).equals(Names.key(fileColumn)))
                    .toList();
        }
        try {
            content = share.counted(index).open();
            rows = format.decoder(new Format.Input(parts.get(index).name(), content, options, expected, context));
            share.opened();
            if (slice != null && slice.lines() != null) {
                if (!(rows instanceof TableRows table)) {
                    throw FileSlice.cannotNarrow();
                }
                range = parts.get(index).opener().open();
                table.narrow(slice.lines(), range);
            }
        } catch (ZipException | EOFException e) {
            throw damaged(e);
        }
        if (fileColumn != null) {
            rows = new FileColumn(rows, fileColumn, FileColumn.nameOf(whole(), parts.get(index)));
        }
        Header header = rows.header();
        if (header != null) {
            try {
                JobSpellings.note(header, context);
                mapper(context).prepare(header);
            } catch (DataflowException e) {
                throw new DataflowException(parts.get(index).name() + ": " + e.getMessage(), e);
            }
        }
    }

    @Override
    public @Nullable T read() throws IOException {
        try {
            Row row = content == null ? null : next();
            while (row == null && part + 1 < endPart) {
                openPart(part + 1);
                row = next();
            }
            input = row;
            if (row == null || likeLast == null || !likeLast.test(row) || last == null) {
                last = row == null ? null : mapper(context).apply(row);
            }
            return last;
        } catch (RejectedItemException e) {
            last = null;
            // A line alone does not say which of several files is meant.
            throw parts.size() == 1
                    ? e
                    : new RejectedItemException(parts.get(part).name() + ": " + e.getMessage());
        }
    }

    @Override
    public @Nullable Reader<T> reread(Predicate<Row> test) {
        if (fingerprint == null) {
            return null;
        }
        // The files as they were listed, which fail once they change.
        FileSource.Listing listing = new FileSource.Listing(parts, fingerprint::get);
        FileSource listed = new FileSource() {
            @Override
            public String name() {
                return source.name();
            }

            @Override
            public Listing list() {
                return listing;
            }
        };
        FormatReader<T> again = new FormatReader<>(format, listed, type, options);
        again.likeLast = test;
        return again;
    }

    private @Nullable Row next() throws IOException {
        taken++;
        try {
            Row row = rows.next();
            if (row == null || taken % ROWS_BETWEEN_CHECKS == 0) {
                checkUnchanged();
            }
            if (row == null && taken == 1 && parts.size() > 1) {
                context.notice(parts.get(part).name() + " holds no rows.");
            }
            return row;
        } catch (RejectedItemException e) {
            input = rows.malformed();
            throw e;
        } catch (ZipException | EOFException e) {
            throw damaged(e);
        }
    }

    /** The stream checks each time that it is read, but a workbook or the end of a file is read long before its rows. */
    private void checkUnchanged() throws IOException {
        if (parts.get(part).opener() instanceof WatchedFile file) {
            file.check();
        }
    }

    private DataflowException damaged(IOException cause) {
        return new DataflowException(
                "%s is cut short, damaged, or not what its ending says (%s). Get the file again."
                        .formatted(parts.get(part).name(), Objects.requireNonNullElse(cause.getMessage(), "no data")),
                cause);
    }

    private FromRow<T> mapper(RunContext run) {
        if (mapper == null) {
            mapper = RowMapper.of(type, ColumnMatch.Naming.TITLES, run);
        }
        return mapper;
    }

    private T restore(Row stored, RunContext run) {
        UnaryOperator<Row> restorer = row -> MalformedRows.checked(format.restore(row, run));
        String fileColumn = options.fileColumn();
        return mapper(run)
                .apply(fileColumn == null ? restorer.apply(stored) : FileColumn.restore(stored, fileColumn, restorer));
    }

    @Override
    public Origin origin() {
        return new Origin(rows.line(), input, rows.size());
    }

    @Override
    public ReaderTraits<T> traits() {
        return Rereadable.super
                .traits()
                .withHeader(header())
                .withProgress(() -> share.get())
                .withRestorer(this::restore);
    }

    @Override
    public @Nullable Position position() {
        return fingerprint == null ? null : new Place(fingerprint, part, taken, file);
    }

    private @Nullable Header header() {
        if (type != Row.class) {
            return ToRow.headerOf(type);
        }
        return firstHeader != null || content == null ? firstHeader : rows.header();
    }

    @Override
    public void close() throws IOException {
        InputStream open = content;
        content = null;
        if (open != null) {
            IOUtils.close(rows, open, range);
        }
    }
}
