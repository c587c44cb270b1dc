package dev.dataflow.http.internal.results;

import dev.dataflow.DataflowException;
import dev.dataflow.http.internal.JsonPaths;
import dev.dataflow.http.internal.PagingRule;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.RetryingCaller;
import dev.dataflow.http.internal.Urls;
import dev.dataflow.json.internal.JsonValues;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** Works out which page comes next, and the request for it. A token is a page's link, cursor, number or offset. */
record Pager(PagingRule paging, RequestSpec first) {

    /** On what sign the pages ended. */
    enum End {
        /** The flag for more pages was false. */
        FLAG,
        /** The cursor or link was given as none, or as it was before. */
        STATED,
        EMPTY_PAGE,
        /** There was no cursor or link at all. */
        UNSTATED
    }

    /** Null where the first page is the request as it stands. */
    @Nullable
    Object firstToken() {
        if (!paging.counts()) {
            return null;
        }
        return stated().filter(value -> value.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .findFirst()
                .orElse(paging.start());
    }

    /** How many results lie before the first page that is asked for; unknown if that is a later page or has a cursor. */
    long passedOver() {
        if (firstToken() instanceof Long start) {
            return paging.kind() == PagingRule.Kind.OFFSET ? start : start > 1 ? CompletenessCheck.UNKNOWN : 0;
        }
        return stated().anyMatch(cursor -> !cursor.isEmpty()) ? CompletenessCheck.UNKNOWN : 0;
    }

    /** The values that the user's own request gives the parameter. */
    private Stream<String> stated() {
        return paging.isInBody()
                ? Stream.ofNullable(body().get(paging.parameter())).map(String::valueOf)
                : Urls.pairs(first.uri()).stream().filter(this::isParameter).map(Urls::valueOf);
    }

    RequestSpec request(@Nullable Object token) {
        if (token == null) {
            return first;
        }
        if (token instanceof URI link) {
            return RetryingCaller.follow(first, link);
        }
        if (paging.isInBody()) {
            Map<Object, @Nullable Object> fields = body();
            fields.put(paging.parameter(), token);
            return first.json(fields);
        }
        List<String> others = Urls.pairs(first.uri()).stream()
                .filter(pair -> !isParameter(pair))
                .toList();
        return first.at(Urls.withPairs(first.uri(), others)).query(paging.parameter(), token);
    }

    /** The token of the page after this one, which has been read to its end; null if it was the last. */
    @Nullable
    Object next(ResultPage page, @Nullable Object token, long results) {
        Boolean more = flag(page);
        if (Boolean.FALSE.equals(more) || (more == null && results == 0 && paging.counts())) {
            return null;
        }
        if (paging.counts()) {
            return ((Number) Objects.requireNonNull(token)).longValue()
                    + (paging.kind() == PagingRule.Kind.PAGE ? 1 : results);
        }
        Object next =
                paging.path().isEmpty() ? LinkHeader.next(page.response) : JsonPaths.find(page.envelope, paging.path());
        String place = paging.path().isEmpty() ? "next link in its Link header" : "'" + paging.path() + "'";
        if (JsonPaths.MISSING.equals(next) || next == null || next.equals("") || next.equals(false)) {
            if (more != null) {
                throw page.fault("says that there are more pages, and has no %s. Check the paging.".formatted(place));
            }
            return null;
        }
        Object usable = next instanceof String || next instanceof Number ? next : null;
        if (usable != null && paging.kind() == PagingRule.Kind.LINK) {
            usable = Urls.resolve(page.response.request().uri(), usable.toString());
        }
        if (usable == null) {
            throw page.fault("has a %s that does not lead to a page. Check the paging.".formatted(place));
        }
        return usable;
    }

    /** For a page that has no next. */
    End end(ResultPage page) {
        if (Boolean.FALSE.equals(flag(page))) {
            return End.FLAG;
        }
        boolean stated =
                !paging.path().isEmpty() && !JsonPaths.MISSING.equals(JsonPaths.find(page.envelope, paging.path()));
        return stated ? End.STATED : paging.counts() ? End.EMPTY_PAGE : End.UNSTATED;
    }

    boolean promisesMore(ResultPage page) {
        return Boolean.TRUE.equals(flag(page));
    }

    private @Nullable Boolean flag(ResultPage page) {
        for (String path : paging.flag() == null ? List.of("has_more", "hasMore") : List.of(paging.flag())) {
            if (JsonPaths.find(page.envelope, path) instanceof Boolean more) {
                return more;
            }
        }
        if (paging.flag() != null && page.shape() != ResultPage.Shape.EMPTY_BODY) {
            throw page.fault("has neither true nor false at '%s'. Check the paging.".formatted(paging.flag()));
        }
        return null;
    }

    private boolean isParameter(String pair) {
        return Urls.nameOf(pair).equals(paging.parameter());
    }

    private Map<Object, @Nullable Object> body() {
        String text = first.body() == null ? "{}" : first.body().text();
        try (JsonParser parser = JsonValues.FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (parser.nextToken() != null && new JsonValues().read(parser) instanceof Map<?, ?> fields) {
                return new LinkedHashMap<>(fields);
            }
        } catch (JacksonException e) {
            // Reported below, without the body's text.
        }
        throw new DataflowException("Paging in the body needs a request whose body is a JSON object.");
    }
}
