package dev.dataflow.folder.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.JobContext;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.internal.WatchedFile;
import dev.dataflow.internal.FilePosition;
import dev.dataflow.internal.engine.RunState;
import dev.dataflow.internal.gather.Conclusion;
import dev.dataflow.internal.gather.Gathering;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a drop folder's files one after another, and puts each away when the commits have passed its end. Rows that are only gathered are not
 * yet written, so then the files wait for the run's end. A sync gets one file, since each says what the whole table is to hold.
 */
@SuppressWarnings("NullAway.Init") // Set by open, which the engine calls first.
public final class DropFolderReader<T> implements Reader<T> {
    private static final Header UNREADABLE = Header.of("unreadable_file");

    /** The column of a stored rejection that names its file, since each file may have a reader of another kind. */
    private static final String FILE = "_dropped_file";

    private final DropSettings drop;
    private final Function<Path, Reader<T>> readers;
    private final Deque<Path> arrivals = new ArrayDeque<>();
    private final Deque<ClaimedFile> inherited = new ArrayDeque<>();
    private final Deque<ClaimedFile> uncommitted = new ArrayDeque<>();

    /** Of the uncommitted files, as they were read; by their numbers. */
    private final Map<Long, String> stamps = new HashMap<>();

    private RunContext context;
    private DropFolderPosition place;
    private DropFolderPosition acknowledged;
    private long lastNumber;

    /** Null unless the run's rows are gathered first. */
    private @Nullable Gathering gathering;

    private boolean syncs;
    private boolean unreadable;

    /** Null in a dry run, which reads the files where they are. */
    private @Nullable ClaimedFiles claimed;

    private @Nullable OpenDropFile<T> current;

    /** A file that this attempt has taken, and of which it has handed on nothing. */
    private @Nullable ClaimedFile untouched;

    private @Nullable Reader<T> restorer;
    private String restorerFor = "";

    public DropFolderReader(DropSettings drop, Function<Path, Reader<T>> readers) {
        this.drop = drop;
        this.readers = readers;
    }

    @Override
    public void open(RunContext run) throws Exception {
        if (run.isPartial() && !run.isDryRun()) {
            throw new DataflowException(
                    "A limit would leave a file of the drop folder half imported. Use it only with a dry run.");
        }
        context = run.fromStart();
        place = run.resumeFrom()
                .map(DropFolderPosition::decode)
                .orElseGet(() -> DropFolderPosition.start(ownerFor(run.job())));
        lastNumber = place.file();
        gathering = run instanceof RunState state && state.run().gathering.writes() > 0 ? state.run().gathering : null;
        syncs = gathering != null && gathering.syncs();
        boolean gathered = run instanceof RunState state && Conclusion.isGathered(state);
        // Before the look at other jobs' files, so that a file that one of them takes meanwhile is seen in one place or
        // the other.
        arrivals.addAll(gathered ? List.of() : ArrivalCheck.in(drop, run));
        if (!run.isDryRun()) {
            claimed = new ClaimedFiles(drop, place.owner());
            inherit(claimed.open(run));
            if (claimed.wasHeld()) {
                arrivals.clear();
            }
        }
        if (gathered) {
            uncommitted.addAll(inherited);
            return;
        }
        boolean goesOn = lastNumber > 0;
        if (syncs) {
            openOnlyFile();
        } else {
            advance();
        }
        if (gathering != null && !goesOn && uncommitted.isEmpty()) {
            gathering.noteIdle();
        }
    }

    private void openOnlyFile() throws Exception {
        Optional<ClaimedFile> rival = claimed == null ? Optional.empty() : claimed.rival();
        if (!inherited.isEmpty()) {
            openNext();
        } else if (lastNumber == 0 && rival.isEmpty() && !arrivals.isEmpty()) {
            openNext();
            if (current != null && claimed != null) {
                claimed.overtake();
            }
        }
        if (!arrivals.isEmpty()) {
            context.notice(
                    "waiting in " + drop.folder(),
                    "A sync takes one file, the oldest, and only when no other job is at work on one. Left in %s for later jobs: %d, beginning with %s."
                            .formatted(
                                    drop.folder(),
                                    arrivals.size(),
                                    arrivals.element().getFileName()));
        }
        arrivals.clear();
    }

    /** The slot tells apart the jobs of two stores, and those of a store that was set up anew. */
    private static String ownerFor(JobContext job) {
        String time = DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss")
                .format(job.slot().withZoneSameInstant(ZoneOffset.UTC));
        return time + (job.id() == 0 ? "-run" + UUID.randomUUID().toString().substring(0, 8) : "-job" + job.id());
    }

    private void inherit(List<ClaimedFile> files) throws IOException {
        for (ClaimedFile file : files) {
            (place.isPast(file) ? uncommitted : inherited).add(file);
            lastNumber = Math.max(lastNumber, file.number());
        }
        stamps.put(place.file(), place.stamp());
        if (gathering == null) {
            committed(place);
        }
        if (!place.atEnd() && (inherited.isEmpty() || inherited.element().number() != place.file())) {
            throw notAsLeft();
        }
    }

    private DataflowException notAsLeft() {
        return new DataflowException(
                ("The file %s-%d-…, of which the job has committed %d items, was changed or taken out"
                                + " of %s. Put it back as it was, or look at what was written and drop the rest of it.")
                        .formatted(place.owner(), place.file(), place.items(), drop.quarantine()));
    }

    /** Opens files until one has an item left; returns null if none has. */
    private @Nullable OpenDropFile<T> advance() throws Exception {
        while (current == null || current.isAtEnd()) {
            if (current != null) {
                current.close();
                current = null;
                untouched = null;
            }
            if (inherited.isEmpty() && arrivals.isEmpty()) {
                return null;
            }
            openNext();
        }
        return current;
    }

    private void openNext() throws Exception {
        ClaimedFile file = inherited.poll();
        Path path = drop.folder();
        if (file == null) {
            path = arrivals.remove();
            file = new ClaimedFile(
                    place.owner(), ++lastNumber, path.getFileName().toString());
            if (claimed != null && !claimed.take(path, file)) {
                return;
            }
            untouched = file;
        }
        uncommitted.add(file);
        current = new OpenDropFile<>(file, claimed == null ? path : claimed.pathOf(file), readers, context);
        boolean resumes = file.number() == place.file();
        String fault = current.fault();
        unreadable = fault != null;
        if (resumes && !current.stamp.equals(place.stamp())) {
            throw notAsLeft();
        } else if (resumes && fault != null) {
            throw new DataflowException(fault);
        } else if (fault == null) {
            context.job().log().info("Reading {}.", file.name());
        }
        if (claimed != null) {
            claimed.mark(file, fault);
        }
        stamps.put(file.number(), current.stamp);
        if (!resumes && current.isAtEnd()) {
            context.notice(file.name() + " holds no rows.");
        }
        current.open(context, resumes ? place.items() : 0);
    }

    @Override
    public @Nullable T read() throws Exception {
        OpenDropFile<T> file = advance();
        if (file == null) {
            return null;
        }
        untouched = null;
        try {
            return file.next();
        } finally {
            place = file.place();
        }
    }

    private void committed(DropFolderPosition position) throws IOException {
        acknowledged = position;
        while (!uncommitted.isEmpty() && position.isPast(uncommitted.element())) {
            ClaimedFile file = uncommitted.remove();
            String stamp = stamps.remove(file.number());
            if (claimed != null) {
                // What was added after its last row was read would pass for imported in the archive.
                if (stamp != null && !stamp.equals(OpenDropFile.stampOf(new WatchedFile(claimed.pathOf(file))))) {
                    throw OpenDropFile.changed(file);
                }
                claimed.putAway(file);
            }
        }
    }

    @Override
    public void finish() throws IOException {
        if (!place.equals(acknowledged) && (gathering == null || !gathering.isAll())) {
            // The target may be a file. Another attempt would replace it with one that lacks the archived files' rows.
            context.forbidRerun();
        }
        committed(new DropFolderPosition(place.owner(), lastNumber, 0, true, ""));
    }

    @Override
    public Position position() {
        DropFolderPosition reached = place;
        String name = current == null ? "" : current.taken.name();
        return new FilePosition() {
            @Override
            public String encode() {
                return reached.encode();
            }

            @Override
            public void committed() throws IOException {
                DropFolderReader.this.committed(reached);
            }

            @Override
            public String file() {
                return name;
            }

            @Override
            public boolean standsAlone() {
                return true;
            }

            @Override
            public boolean endsFile() {
                return reached.atEnd();
            }
        };
    }

    @Override
    public Origin origin() {
        if (current == null) {
            return Origin.UNKNOWN;
        }
        if (current.reader == null) {
            return Origin.UNKNOWN.withInput(UNREADABLE.row(current.taken.name()));
        }
        Origin origin = current.reader.origin();
        return origin.input() == null ? origin : origin.withInput(origin.input().with(FILE, current.taken.name()));
    }

    private T restore(Row input, RunContext run) throws Exception {
        if (input.header().equals(UNREADABLE)) {
            throw new RejectedItemException("A whole file cannot be replayed. Mend it, and drop it again.");
        }
        String name = input.header().indexOf(FILE) < 0 ? null : input.text(FILE);
        if (name == null || name.contains(drop.archive().getFileSystem().getSeparator())) {
            throw new RejectedItemException(
                    "It does not name the file that it came from. Put that name back under %s.".formatted(FILE));
        }
        if (restorer == null || !name.equals(restorerFor)) {
            if (restorer != null) {
                restorer.close();
            }
            restorer = readers.apply(drop.archive().resolve(name));
            restorerFor = name;
        }
        return restorer.traits().restore(input.without(FILE), run);
    }

    @Override
    public ReaderTraits<T> traits() {
        Header header = current == null || current.reader == null
                ? null
                : current.reader.traits().header();
        return Reader.super.traits().withName("drop folder").withHeader(header).withRestorer(this::restore);
    }

    @Override
    public void close() throws IOException {
        try (ClaimedFiles open = claimed;
                Reader<T> replayed = restorer) {
            if (current != null) {
                current.close();
            }
            if (open != null && untouched != null) {
                open.putBack(untouched);
            } else if (open != null && gathering != null && (gathering.isHeld() || (syncs && unreadable))) {
                for (ClaimedFile file : uncommitted) {
                    open.setAside(file, ClaimedFile.Note.HELD);
                }
            }
        }
    }
}
