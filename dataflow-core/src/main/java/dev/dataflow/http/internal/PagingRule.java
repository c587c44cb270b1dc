package dev.dataflow.http.internal;

import dev.dataflow.http.Paging;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Paging}, as the pager reads them. */
public final class PagingRule implements Paging {
    private static final long DEFAULT_MAX_PAGES = 100_000;

    public enum Kind {
        LINK,
        CURSOR,
        PAGE,
        OFFSET
    }

    final Kind kind;
    /** The parameter that carries the cursor or the number; empty for links. */
    final String parameter;
    /** Where the body holds the next cursor or link; empty for the Link header and for numbers. */
    final String path;

    final long start;
    final @Nullable String flag;
    final long maxPages;
    final boolean inBody;

    private PagingRule(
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

    private static PagingRule of(Kind kind, String parameter, String path, long start) {
        return new PagingRule(kind, parameter, path, start, null, DEFAULT_MAX_PAGES, false);
    }

    public static PagingRule linkHeader() {
        return of(Kind.LINK, "", "", 0);
    }

    public static PagingRule nextLink(String path) {
        return of(Kind.LINK, "", JsonPaths.checked(path), 0);
    }

    public static PagingRule cursor(String parameter, String path) {
        return of(Kind.CURSOR, parameter, JsonPaths.checked(path), 0);
    }

    public static PagingRule page(String parameter) {
        return of(Kind.PAGE, parameter, "", 1);
    }

    public static PagingRule offset(String parameter) {
        return of(Kind.OFFSET, parameter, "", 0);
    }

    @Override
    public PagingRule startingAt(long first) {
        if (!counts() || first < 0) {
            throw new IllegalArgumentException("Only paging by page or offset has a start, which is 0 or more.");
        }
        return new PagingRule(kind, parameter, path, first, flag, maxPages, inBody);
    }

    @Override
    public PagingRule whileTrue(String flagPath) {
        return new PagingRule(kind, parameter, path, start, JsonPaths.checked(flagPath), maxPages, inBody);
    }

    @Override
    public PagingRule atMost(long pages) {
        if (pages < 1) {
            throw new IllegalArgumentException("Cannot read at most %d pages. Give 1 or more.".formatted(pages));
        }
        return new PagingRule(kind, parameter, path, start, flag, pages, inBody);
    }

    @Override
    public PagingRule inBody() {
        if (kind == Kind.LINK) {
            throw new IllegalArgumentException("Paging by links has no parameter to put in the body.");
        }
        return new PagingRule(kind, parameter, path, start, flag, maxPages, true);
    }

    public boolean counts() {
        return kind == Kind.PAGE || kind == Kind.OFFSET;
    }
}
