package dev.dataflow.http.internal;

import dev.dataflow.http.Paging;
import org.jspecify.annotations.Nullable;

/**
 * The values of a {@link Paging}, as the pager reads them.
 *
 * @param parameter carries the cursor or the number; empty for links
 * @param path where the body holds the next cursor or link; empty for the Link header and for numbers
 */
public record PagingRule(
        Kind kind,
        String parameter,
        String path,
        long start,
        @Nullable String flag,
        long maxPages,
        boolean isInBody) implements Paging {
    private static final long DEFAULT_MAX_PAGES = 100_000;

    public enum Kind {
        LINK,
        CURSOR,
        PAGE,
        OFFSET
    }

    public static PagingRule of(Kind kind, String parameter, String path) {
        if (kind != Kind.LINK && parameter.isBlank()) {
            throw new IllegalArgumentException("Paging needs the name of the parameter that asks for a page.");
        }
        return new PagingRule(kind, parameter, path, kind == Kind.PAGE ? 1 : 0, null, DEFAULT_MAX_PAGES, false);
    }

    @Override
    public PagingRule startingAt(long first) {
        if (!counts() || first < 0) {
            throw new IllegalArgumentException("Only paging by page or offset has a start, which is 0 or more.");
        }
        return new PagingRule(kind, parameter, path, first, flag, maxPages, isInBody);
    }

    @Override
    public PagingRule whileTrue(String flagPath) {
        return new PagingRule(kind, parameter, path, start, JsonPaths.checked(flagPath), maxPages, isInBody);
    }

    @Override
    public PagingRule atMost(long pages) {
        if (pages < 1) {
            throw new IllegalArgumentException("Cannot read at most %d pages. Give 1 or more.".formatted(pages));
        }
        return new PagingRule(kind, parameter, path, start, flag, pages, isInBody);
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
