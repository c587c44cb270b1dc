package dev.dataflow.file.internal;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.WriterTraits;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.split.FileNames;
import dev.dataflow.file.internal.split.NamePattern;
import dev.dataflow.file.internal.split.RowSpool;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file for each value of the columns in the target's name. Rows are set aside as they come, and the files are written one at a time at
 * the end, so that one is open however many there are. Since it is too late then to reject a row, each is first tried on an encoder whose
 * bytes go nowhere.
 */
@SuppressWarnings("NullAway.Init") // Set by prepare, which the engine calls first.
public final class SplitWriter implements BatchWriter<Object> {
    /** A format may limit the rows of one file, which all the files together may pass. */
    private static final int ROWS_PER_TRIAL = 50_000;

    private final Format format;
    private final FileTarget target;
    private final WriteOptions options;
    private final ToRow toRow;
    private RunContext context;
    private RowShaper shaper;
    private String name;
    private NamePattern pattern;
    private FileNames files;
    private RowEncoder trial;
    /** Both are null in a dry run. */
    private @Nullable DraftFolder folder;

    private @Nullable RowSpool spool;
    private @Nullable Row firstRow;
    private @Nullable Header lastHeader;
    private int[] keyColumns = {};
    /** The key's columns that the option headers leaves out, which are then only in the file's name. */
    private List<String> unlisted = List.of();

    private long tried;
    private boolean toldOfEncoding;

    /** @param format has its own options set, and has checked the others */
    public SplitWriter(Format format, FileTarget target, WriteOptions options) {
        this.target = target;
        this.options = options;
        this.toRow = ToRow.titled(Objects.requireNonNullElse(options.headers(), List.of()));
        this.format = format;
    }

    @Override
    public WriterTraits<Object> traits() throws Exception {
        return FormatWriter.traits(BatchWriter.super.traits(), target, options).withDryRun(this);
    }

    @Override
    public void prepare(RunContext run) throws IOException {
        context = run;
        shaper = new RowShaper(options, run);
        name = PathTemplate.fill(target.name(), run.job().slot());
        pattern = NamePattern.of(name);
        files = new FileNames(pattern);
        folder = null;
        spool = null;
        firstRow = null;
        lastHeader = null;
        toldOfEncoding = false;
        OpenTarget.checkAppendable(options.append(), isLocal(), name);
        run.header().filter(header -> header.size() > 0 && !header.isSparse()).ifPresent(this::requireKey);
        beginTrial();
        if (run.isDryRun()) {
            return;
        }
        if (!isLocal()) {
            OpenTarget.refuseIfPartial(name, run);
        }
        try {
            folder = DraftFolder.beside(
                    isLocal()
                            ? localFolder()
                            : Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath());
            spool = new RowSpool(folder.workFile());
        } catch (IOException e) {
            throw OpenTarget.failure(name, e);
        }
    }

    private boolean isLocal() {
        return target instanceof FileTarget.Local;
    }

    private Path localFolder() {
        return Path.of(pattern.folder()).toAbsolutePath().normalize();
    }

    /** As the job's outputs and messages have it. */
    private String fullName(String file) {
        return isLocal() ? localFolder().resolve(file).toString() : pattern.folder() + file;
    }

    private void requireKey(Header header) {

        for (String column : pattern.columns()) {
            if (indexOf(column, header) < 0) {
                throw new DataflowException("%s needs the column '%s', which the rows lack. %sTheir columns are %s."
                        .formatted(name, column, Names.hint(column, header.names()), header));
            }
        }
    }

    private static int indexOf(String column, Header header) {
        int byName = Names.of(header.names()).indexOf(column);
        return byName >= 0 ? byName : Names.of(header.titles()).indexOf(column);
    }

    private void beginTrial() throws IOException {
        trial = format.encoder(new Format.Output(name, OutputStream.nullOutputStream(), options, null));
        tried = 0;
        if (firstRow != null) {
            // It has settled the columns of all the files.
            trial.add(firstRow);
        }
    }

    @Override
    public void writeAll(Batch<?> batch) {
        for (int i = 0; i < batch.size(); i++) {
            try {
                add(batch.items().get(i), batch);
            } catch (RejectedItemException e) {
                batch.reject(i, String.valueOf(e.getMessage()));
            } catch (IOException e) {
                throw OpenTarget.failure(name, e);
            }
        }
    }

    private void add(Object item, Batch<?> batch) throws IOException {
        Row given = toRow.apply(item);
        List<String> key = keyOf(given, item);
        String known = files.known(key);
        String file = known != null ? known : files.propose(key);
        Row listed = given;
        for (String column : unlisted) {
            listed = listed.without(column);
        }
        Row row = shaper.apply(listed, batch);
        if (++tried > ROWS_PER_TRIAL) {
            trial.end(List.of());
            beginTrial();
        }
        trial.add(row);
        if (firstRow == null) {
            firstRow = row;
        }
        if (known == null) {
            admit(key, file);
        }
        if (spool != null) {
            spool.add(file, row);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private List<String> keyOf(Row row, Object item) {
        if (row.header() != lastHeader) {
            // A record's row has titles in place of its components' names.
            Header own = item instanceof Row || item instanceof Map ? row.header() : ToRow.headerOf(item.getClass());
            if (lastHeader == null && !own.isSparse()) {
                requireKey(own);
            }
            lastHeader = row.header();
            keyColumns = pattern.columns().stream()
                    .mapToInt(column -> indexOf(column, own))
                    .toArray();
            Names listed = Names.of(
                    Objects.requireNonNullElse(options.headers(), row.header().names()));
            unlisted = Arrays.stream(keyColumns)
                    .filter(column -> column >= 0)
                    .distinct()
                    .mapToObj(row.header().names()::get)
                    .filter(column -> listed.indexOf(column) < 0)
                    .toList();
        }
        String[] key = new String[keyColumns.length];
        for (int i = 0; i < key.length; i++) {
            Object value = keyColumns[i] < 0 ? null : row.get(keyColumns[i]);
            key[i] = value == null ? "" : Values.text(value);
        }
        return List.of(key);
    }

    private void admit(List<String> key, String file) throws IOException {
        files.add(key, file);
        try {
            check(file);
        } catch (InvalidPathException e) {
            throw new DataflowException(
                    "Cannot name a file %s: %s. Start Java in a UTF-8 locale, such as LC_ALL=C.UTF-8."
                            .formatted(Values.quote(file), e.getReason()),
                    e);
        }
        if (!toldOfEncoding && !file.equals(pattern.plain(key))) {
            toldOfEncoding = true;
            context.notice("%s: values that cannot stand in a file's name as they are were percent-encoded, as in %s."
                    .formatted(name, file));
        }
    }

    /** Refuses a file whose place is taken by something that this run must leave alone. */
    private void check(String file) throws IOException {
        if (folder == null || !isLocal()) {
            return;
        }
        Path place = folder.published(file);
        Path found = place;
        while (found.getParent() != null && !Files.exists(found, LinkOption.NOFOLLOW_LINKS)) {
            found = found.getParent();
        }
        if (Files.isSymbolicLink(found) || !sameSpelling(found, found.toRealPath())) {
            throw new DataflowException(
                    "Cannot write %s: its path has a link, or a name that exists in other case. A value must not lead to another file, so remove or rename that."
                            .formatted(fullName(file)));
        }
        if (found.equals(place) ? !Files.isRegularFile(place) : !Files.isDirectory(found)) {
            throw new DataflowException("Cannot write %s: %s is in the way. Remove it, or write to another folder."
                    .formatted(fullName(file), found));
        }
        if (!options.append()) {
            OpenTarget.checkReplaceable(place, fullName(file), context);
        }
    }

    private static boolean sameSpelling(Path one, Path other) {
        return Normalizer.normalize(one.toString(), Normalizer.Form.NFC)
                .equals(Normalizer.normalize(other.toString(), Normalizer.Form.NFC));
    }

    @Override
    public void finish() throws IOException {
        trial.end(List.of());
        List<String> all = files.all();
        try (DraftFolder drafts = folder) {
            if (all.isEmpty()) {
                context.notice("%s got no row, so no file was written.".formatted(name));
            } else if (drafts != null) {
                publish(all, drafts);
                all.forEach(file -> context.addOutput(fullName(file)));
            }
        } catch (IOException e) {
            throw OpenTarget.failure(name, e);
        }
    }

    private void publish(List<String> all, DraftFolder drafts) throws IOException {
        if (!options.append()) {
            writeDrafts(all, drafts);
        }
        if (target instanceof FileTarget.Remote remote) {
            for (String file : all) {
                try (OutputStream out = remote.opener().open(fullName(file))) {
                    Files.copy(drafts.draft(file), out);
                }
            }
            return;
        }
        drafts.exclusively(() -> {
            // Another job may have made a file since this one found it missing.
            for (String file : all) {
                check(file);
            }
            if (options.append()) {
                Map<String, String> stamps = new HashMap<>();
                for (String file : all) {
                    stamps.put(file, DraftFolder.stampOf(drafts.published(file)));
                }
                writeDrafts(all, drafts);
                context.forbidRerun();
                for (Map.Entry<String, String> before : stamps.entrySet()) {
                    OpenTarget.requireUnchanged(drafts.published(before.getKey()), before.getValue());
                }
            }
            drafts.publish(all);
        });
    }

    private void writeDrafts(List<String> all, DraftFolder drafts) throws IOException {
        PartitionMark mark = options.append() ? null : PartitionMark.of(context.job());
        Set<String> topics = new HashSet<>();
        for (String file : all) {
            if (context.isStopping()) {
                throw new DataflowException("The run was stopped.");
            }
            RowEncoder encoder = options.append() ? writeAppended(file, drafts) : write(file, drafts.draft(file), null);
            if (mark != null) {
                mark.putOn(drafts.draft(file));
            }
            encoder.notices().forEach((topic, text) -> {
                if (topics.add(topic)) {
                    context.notice(name + topic, name + ": " + text);
                }
            });
        }
        if (isLocal()) {
            drafts.sync(all);
        }
    }

    private RowEncoder writeAppended(String file, DraftFolder drafts) throws IOException {
        FileSource.Part existing = OpenTarget.contentOf(drafts.published(file));
        RowEncoder encoder = write(file, drafts.scratch(), existing);
        try (OutputStream whole = Files.newOutputStream(drafts.draft(file), StandardOpenOption.CREATE_NEW)) {
            OpenTarget.beginAppending(existing, name, encoder, whole);
            Files.copy(drafts.scratch(), whole);
        }
        Files.delete(drafts.scratch());
        return encoder;
    }

    private RowEncoder write(String file, Path draft, FileSource.@Nullable Part existing) throws IOException {
        // As a new file, in case the file system takes two names for one in a way that is not known here.
        try (OutputStream raw = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW);
                OutputStream out = new BufferedOutputStream(Gzip.packing(name, raw), OpenTarget.BUFFER)) {
            RowEncoder encoder = format.encoder(new Format.Output(fullName(file), out, options, existing));
            Objects.requireNonNull(spool).forEach(file, encoder::add);
            encoder.end(List.of());
            return encoder;
        } catch (RejectedItemException e) {
            throw new DataflowException("Cannot write %s. %s".formatted(fullName(file), e.getMessage()), e);
        }
    }

    @Override
    public void abort() throws IOException {
        IOUtils.close(folder);
    }
}
