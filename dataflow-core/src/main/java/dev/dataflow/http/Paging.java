package dev.dataflow.http;

import dev.dataflow.http.internal.JsonPaths;
import org.jspecify.annotations.Nullable;

/** How an API gives its results a page at a time. Each method returns a changed copy. */
public final class Paging {
    private static final long DEFAULT_MAX_PAGES = 100_000;

    public enum Kind {
        LINK,
        CURSOR,
        PAGE,
        OFFSET
    }

    public final Kind kind;
    /** The parameter that carries the cursor or the number; empty for links. */
    public final String parameter;
    /** Where the body holds the next cursor or link; empty for the Link header and for numbers. */
    public final String path;

    public final long start;
    public final @Nullable String flag;
    public final long maxPages;
    public final boolean inBody;

    private Paging(
            Kind kind,
            String parameter,
            String path,
            long start,
            @Nullable String flag,
            long maxPages,
            boolean inBody) {
        if (kind != Kind.LINK && parameter.isBlank()) {
            throw new IllegalArgumentException("Paging needs the name of the parameter that asks for a page.");
        }
        this.kind = kind;
        this.parameter = parameter;
        this.path = path;
        this.start = start;
        this.flag = flag;
        this.maxPages = maxPages;
        this.inBody = inBody;
    }

    private static Paging of(Kind kind, String parameter, String path, long start) {
        return new Paging(kind, parameter, path, start, null, DEFAULT_MAX_PAGES, false);
    }

    /** Follows {@code rel="next"} in the Link header until there is none. */
    public static Paging linkHeader() {
        return of(Kind.LINK, "", "", 0);
    }

    /** Follows the URL at this path of the body until there is none. */
    public static Paging nextLink(String path) {
        return of(Kind.LINK, "", JsonPaths.checked(path), 0);
    }

    /** Sends the value at this path of the body as the parameter, until there is none. */
    public static Paging cursor(String parameter, String path) {
        return of(Kind.CURSOR, parameter, JsonPaths.checked(path), 0);
    }

    /** Counts the parameter up from 1 until a page is empty. */
    public static Paging page(String parameter) {
        return of(Kind.PAGE, parameter, "", 1);
    }

    /** Sends the number of results so far as the parameter, until a page is empty. */
    public static Paging offset(String parameter) {
        return of(Kind.OFFSET, parameter, "", 0);
    }

    /** The first page number or offset, where the URL does not give one. */
    public Paging startingAt(long first) {
        if (!counts() || first < 0) {
            throw new IllegalArgumentException("Only paging by page or offset has a start, which is 0 or more.");
        }
        return new Paging(kind, parameter, path, first, flag, maxPages, inBody);
    }

    /** Stops when this path of the body is false. A top-level {@code has_more} or {@code hasMore} counts unasked. */
    public Paging whileTrue(String flagPath) {
        return new Paging(kind, parameter, path, start, JsonPaths.checked(flagPath), maxPages, inBody);
    }

    /** Fails the job if there are more pages than this; by default 100,000. */
    public Paging atMost(long pages) {
        if (pages < 1) {
            throw new IllegalArgumentException("Cannot read at most %d pages. Give 1 or more.".formatted(pages));
        }
        return new Paging(kind, parameter, path, start, flag, pages, inBody);
    }

    /** Sends the parameter as a top-level field of the request's JSON body instead of in its query. */
    public Paging inBody() {
        if (kind == Kind.LINK) {
            throw new IllegalArgumentException("Paging by links has no parameter to put in the body.");
        }
        return new Paging(kind, parameter, path, start, flag, maxPages, true);
    }

    public boolean counts() {
        return kind == Kind.PAGE || kind == Kind.OFFSET;
    }
}
