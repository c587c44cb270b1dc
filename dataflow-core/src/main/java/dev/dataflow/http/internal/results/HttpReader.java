package dev.dataflow.http.internal.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.DataflowException;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Request;
import dev.dataflow.http.internal.CallSettings;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.RetryingCaller;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the results of one request and its further pages. */
public final class HttpReader<T> implements Reader<T> {
    private final Method method;
    private final RequestSpec request;
    private final Class<T> type;
    private final CallSettings options;

    private @Nullable PagedResults results;
    private @Nullable ResultMapper<T> typed;
    private @Nullable Row row;
    private @Nullable Position position;

    /** So many results after the start of a page. The last of them shows later that the pages have not shifted. */
    private record Place(
            PagedResults.Anchor anchor, long skip, @Nullable Row last) implements Position {
        @Override
        public String encode() {
            String page = anchor.page() + "/" + anchor.tally().read() + "/"
                    + anchor.tally().total();
            return page + ":" + skip + ":" + digest(last) + ":" + anchor.bookmark();
        }

        static String digest(@Nullable Row row) {
            return row == null
                    ? ""
                    : UUID.nameUUIDFromBytes(row.toString().getBytes(UTF_8)).toString();
        }
    }

    public HttpReader(Method method, Request request, Class<T> type, HttpOptions options) {
        this.method = method;
        this.request = (RequestSpec) request;
        this.type = type;
        this.options = (CallSettings) options;
    }

    @Override
    public void open(RunContext run) {
        if (run.isDryRun() && options.hasEffects(method)) {
            throw new DataflowException(("A dry run does not send %s %s, which may change something. If it only reads,"
                            + " declare the call to be without effects.")
                    .formatted(method, request));
        }

        typed = new ResultMapper<>(type, run);
        results = new PagedResults(
                new RetryingCaller(method, options, run), request, new ObjectRows(), /* ofItem= */ false);
        row = null;

        position = new Place(PagedResults.Anchor.START, 0, null);
        run.resumeFrom().ifPresent(this::resume);
    }

    private void resume(String stored) {
        PagedResults source = Objects.requireNonNull(results);
        String[] parts = stored.split(":", 4);
        long skip;
        try {
            skip = Long.parseLong(parts[1]);
            String[] page = parts[0].split("/", -1);
            // Positions that earlier versions stored have the page alone.
            CompletenessCheck.Tally tally = page.length == 1
                    ? PagedResults.Anchor.START.tally()
                    : new CompletenessCheck.Tally(Long.parseLong(page[1]), Long.parseLong(page[2]));
            source.startAt(new PagedResults.Anchor(Long.parseLong(page[0]), parts[3], tally));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw changed();
        }
        for (long skipped = 0; skipped < skip; skipped++) {
            if (advance(source) == null) {
                throw changed();
            }
        }
        if (!Place.digest(row).equals(parts[2])) {
            throw changed();
        }
        position = new Place(source.anchor(), source.sinceAnchor(), row);
    }

    private DataflowException changed() {
        return new DataflowException(("The results from %s have changed since this job last read them, so going on"
                        + " could skip or repeat some. Start a new job.")
                .formatted(request));
    }

    @Override
    public @Nullable T read() {
        PagedResults source = Objects.requireNonNull(results);

        Row next = advance(source);
        if (next == null) {
            return null;
        }
        position = new Place(source.anchor(), source.sinceAnchor(), next);
        source.checkKeys();
        return Objects.requireNonNull(typed).apply(next);
    }

    private @Nullable Row advance(PagedResults source) {
        try {
            row = source.next();
            return row;
        } catch (RejectedItemException | DataflowException e) {
            String place = options.paging == null ? "" : " at page " + source.pageNumber();
            throw new DataflowException("The source failed%s: %s".formatted(place, e.getMessage()), e.getCause());
        }
    }

    @Override
    public Origin origin() {
        return new Origin(0, row, results == null ? 0 : results.size());
    }

    @Override
    public @Nullable Position position() {
        return options.hasEffects(method) ? null : position;
    }

    private T restore(Row input, RunContext run) {
        if (typed == null) {
            typed = new ResultMapper<>(type, run);
        }
        return typed.apply(input);
    }

    @Override
    public ReaderTraits<T> traits() {
        return Reader.super
                .traits()
                .withName(method + " " + request)
                .withEffects(options.hasEffects(method))
                .withRestorer(this::restore);
    }

    @Override
    public void close() {
        if (results != null) {
            results.close();
        }
    }
}
