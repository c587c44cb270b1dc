package dev.dataflow.http.internal.results;

import dev.dataflow.http.internal.ServerResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an API answer's total, errors and signs of further pages, from the fields and headers that APIs commonly use for them. */
final class PageEnvelope {
    // Names are in lower case, and only their letters count.
    private static final Set<String> GROUPS =
            Set.of("meta", "metadata", "responsemetadata", "pagination", "paging", "page", "pageinfo", "info", "links");
    private static final Set<String> MORE = Set.of("hasmore", "hasnext", "hasnextpage", "moreresults");
    private static final Pattern NEXT =
            Pattern.compile("(odata)?next(page|records)?(link|url|uri|cursor|token|offset)?");
    private static final Pattern TOTAL =
            Pattern.compile("total(count|results|size|elements|items|entries|records)?|odatacount");
    private static final List<String> TOTAL_HEADERS = List.of("X-Total-Count", "X-Total", "X-WP-Total");
    private static final Set<String> NO_ERROR = Set.of("", "0", "200", "ok", "none", "success", "false", "null");
    private static final Set<String> OF_ERRORS = Set.of(
            "error", "errors", "errordescription", "message", "code", "status", "ok", "success", "data", "extensions");
    private static final Pattern NO_LETTER = Pattern.compile("[^a-z]");

    private final ServerResponse response;
    private final List<Entry> top = new ArrayList<>();
    private final List<Entry> all = new ArrayList<>();

    private record Entry(String key, String name, @Nullable Object value) {}

    /** @param path the keys that lead to the results */
    PageEnvelope(ServerResponse response, Map<?, ?> fields, List<String> path) {
        this.response = response;
        collect(fields, path, true);
    }

    private void collect(Map<?, ?> fields, List<String> path, boolean outermost) {
        fields.forEach((written, value) -> {
            String key = written.toString();
            Entry entry = new Entry(
                    key, NO_LETTER.matcher(key.toLowerCase(Locale.ROOT)).replaceAll(""), value);
            int depth = path.indexOf(key);
            if (depth < 0) {
                all.add(entry);
                if (outermost) {
                    top.add(entry);
                }
            }
            if (value instanceof Map<?, ?> inner
                    && (depth < 0 ? GROUPS.contains(entry.name()) : depth < path.size() - 1)) {
                collect(inner, path, false);
            }
        });
    }

    /** The field that reports a failure, as a map of one entry. */
    Optional<Map<String, Object>> error() {
        return top.stream()
                .filter(PageEnvelope::reportsError)
                .findFirst()
                .map(entry -> Map.of(entry.key(), entry.value() == null ? "" : entry.value()));
    }

    private static boolean reportsError(Entry entry) {
        Object value = entry.value();
        return switch (entry.name()) {
            case "error" -> isError(value);
            // A number here counts something that the results are about.
            case "errors" -> !(value instanceof Number) && isError(value);
            case "ok", "success" -> Boolean.FALSE.equals(value);
            case "incompleteresults", "timedout" -> Boolean.TRUE.equals(value);
            case "status" -> "error".equalsIgnoreCase(String.valueOf(value));
            default -> false;
        };
    }

    private static boolean isError(@Nullable Object value) {
        if (value instanceof Map<?, ?> object) {
            return object.get("code") != null
                    ? isError(object.get("code"))
                    : object.values().stream().anyMatch(PageEnvelope::isError);
        }
        return value instanceof List<?> list
                ? !list.isEmpty()
                : !NO_ERROR.contains(String.valueOf(value).toLowerCase(Locale.ROOT));
    }

    /** Whether it has no field beyond those of an error's report, and so is no record that merely has an error. */
    boolean isOnlyReport() {
        return top.stream().allMatch(entry -> OF_ERRORS.contains(entry.name()));
    }

    /** The key of a flag which says that more pages follow. */
    Optional<String> more() {
        return find(entry ->
                MORE.contains(entry.name()) && String.valueOf(entry.value()).equals("true"));
    }

    /** Where it names a next page. */
    Optional<String> next() {
        return LinkHeader.next(response) != null
                ? Optional.of("its Link header")
                : find(entry -> NEXT.matcher(entry.name()).matches()
                        && entry.value() != null
                        && !Set.of("", "0", "false", "{}")
                                .contains(entry.value().toString()));
    }

    private Optional<String> find(Predicate<Entry> test) {
        return all.stream().filter(test).findFirst().map(entry -> "'" + entry.key() + "'");
    }

    /** The number of results on all pages. */
    Optional<Long> total(long onPage) {
        Stream<String> inBody = all.stream()
                .filter(entry -> TOTAL.matcher(entry.name()).matches()
                        // A plain count may be that of this page.
                        || (entry.name().equals("count") && entry.value() instanceof Long count && count > onPage))
                .map(entry -> String.valueOf(entry.value()));
        return Stream.concat(
                        inBody, TOTAL_HEADERS.stream().flatMap(name -> response.headers().allValues(name).stream()))
                .filter(number -> number.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .max(Long::compare);
    }
}
