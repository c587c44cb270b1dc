package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.handler.Item;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.pipeline.internal.TextTemplate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What a table, or a table of children, gets beside the source's columns.
 *
 * @param set constants, or a pipeline's templates for them
 */
public record SupplyOptions(
        @Default("{}") Map<String, LookupOptions> lookups,
        @Default("{}") Map<String, Optional<Object>> set,
        @Default("") List<String> touch,
        @Default("{}") Map<String, ChildOptions> children) {
    private static final Pattern WORD_IN_BRACES = Pattern.compile("\\{[a-z_.]+}");
    private static final Pattern WITHIN_TEXT = Pattern.compile("\\{(job|slot|date)}");
    private static final Map<String, Function<JobContext, @Nullable Object>> JOB_VALUES = Map.of(
            "{job}", JobContext::id,
            "{slot}", job -> job.slot().toInstant(),
            "{date}", job -> job.slot().toLocalDate(),
            "{null}", job -> null);

    /** The names of those that are given. */
    List<String> given() {
        return Stream.of(
                        lookups.isEmpty() ? "" : "lookups",
                        set.isEmpty() ? "" : "set",
                        touch.isEmpty() ? "" : "touch",
                        children.isEmpty() ? "" : "children")
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** Reports each problem with the names that lead to its option, after those of the path. */
    void check(List<String> path, BiConsumer<List<String>, String> problem) {
        lookups.forEach((name, lookup) ->
                lookup.check((option, message) -> problem.accept(below(path, "lookups", name, option), message)));
        checkConstants(set, below(path, "set"), problem);
        children.forEach((list, child) -> child.supply().check(below(path, "children", list), problem));
    }

    static void checkConstants(
            Map<String, Optional<Object>> constants, List<String> path, BiConsumer<List<String>, String> problem) {
        constants.forEach((column, value) -> {
            if (value.orElse(null) instanceof String text
                    && WORD_IN_BRACES.matcher(text).matches()
                    && !JOB_VALUES.containsKey(text)) {
                problem.accept(
                        below(path, column),
                        "A constant cannot be %s. Use {job}, {slot}, {date} or {null}; for the file's name, set the reader's file column."
                                .formatted(text));
            }
        });
    }

    static List<String> below(List<String> path, String... names) {
        return Stream.concat(path.stream(), Stream.of(names)).toList();
    }

    JdbcWriter addTo(JdbcWriter plain, DataSource database, JobContext job) {
        JdbcWriter writer = touch.isEmpty() ? plain : plain.touching(TableWriteOptions.array(touch));
        for (Map.Entry<String, Optional<Object>> constant : set.entrySet()) {
            writer = writer.setting(constant.getKey(), valueOf(constant.getValue(), job));
        }
        for (Map.Entry<String, LookupOptions> lookup : lookups.entrySet()) {
            writer = writer.lookingUp(lookup.getValue().filling(lookup.getKey()));
        }
        for (Map.Entry<String, ChildOptions> child : children.entrySet()) {
            writer = writer.children(child.getKey(), child.getValue().writer(database, job));
        }
        return writer;
    }

    static @Nullable Object valueOf(Optional<Object> constant, JobContext job) {
        return constant.map(value -> filledIn(value, job)).orElse(null);
    }

    private static @Nullable Object filledIn(Object constant, JobContext job) {
        if (constant instanceof TextTemplate template) {
            return template.value(Item.NONE);
        }
        if (constant instanceof String text && !JOB_VALUES.containsKey(text)) {
            return WITHIN_TEXT.matcher(text).replaceAll(word -> String.valueOf(filledIn(word.group(), job)));
        }
        return JOB_VALUES.getOrDefault(constant, any -> constant).apply(job);
    }
}
