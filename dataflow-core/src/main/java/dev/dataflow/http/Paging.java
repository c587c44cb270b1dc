package dev.dataflow.http;

import dev.dataflow.http.internal.JsonPaths;
import dev.dataflow.http.internal.PagingRule;
import dev.dataflow.http.internal.PagingRule.Kind;

/** How an API gives its results a page at a time. Each method returns a changed copy. */
public interface Paging {
    /** Follows {@code rel="next"} in the Link header until there is none. */
    static Paging linkHeader() {
        return PagingRule.of(Kind.LINK, "", "");
    }

    /** Follows the URL at this path of the body until there is none. */
    static Paging nextLink(String path) {
        return PagingRule.of(Kind.LINK, "", JsonPaths.checked(path));
    }

    /** Sends the value at this path of the body as the parameter, until there is none. */
    static Paging cursor(String parameter, String path) {
        return PagingRule.of(Kind.CURSOR, parameter, JsonPaths.checked(path));
    }

    /** Counts the parameter up from 1 until a page is empty. */
    static Paging page(String parameter) {
        return PagingRule.of(Kind.PAGE, parameter, "");
    }

    /** Sends the number of results so far as the parameter, until a page is empty. */
    static Paging offset(String parameter) {
        return PagingRule.of(Kind.OFFSET, parameter, "");
    }

    /** The first page number or offset, where the URL does not give one. */
    Paging startingAt(long first);

    /** Stops when this path of the body is false. A top-level {@code has_more} or {@code hasMore} counts unasked. */
    Paging whileTrue(String flagPath);

    /** Fails the job if there are more pages than this; by default 100,000. */
    Paging atMost(long pages);

    /** Sends the parameter as a top-level field of the request's JSON body instead of in its query. */
    Paging inBody();
}
