package dev.dataflow.value;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A column whose values are to be typed, with what its source shows of their spelling. */
record Column(
        String name,
        Header.@Nullable TextSource source,
        @Nullable RunContext context) {

    static Column plain(String name) {
        return new Column(name, null, null);
    }

    @Nullable
    Locale locale() {
        return source == null ? null : source.locale();
    }

    @Nullable
    String dateFormat() {
        return source == null ? null : source.dateFormat();
    }

    /** The column's texts in the source's first rows, without blank ones. */
    List<String> samples() {
        List<String> samples = new ArrayList<>();
        for (Row row : source == null ? List.<Row>of() : source.firstRows()) {
            int index = row.header().indexOf(name);
            if (index >= 0 && row.get(index) instanceof String text && !text.isBlank()) {
                samples.add(text);
            }
        }
        return samples;
    }

    /** All of the source's columns. */
    List<Column> all() {
        if (source == null || source.firstRows().isEmpty()) {
            return List.of();
        }
        return source.firstRows().get(0).header().names().stream()
                .map(each -> new Column(each, source, context))
                .toList();
    }

    /**
     * The spelling to read by. A source with first rows shows its own, the same on every attempt; the job keeps the
     * first one for replays, which have no source. If two sources of one job differ, each is read by its own.
     */
    String settle(String kind, Supplier<String> decide) {
        if (context == null) {
            return decide.get();
        }
        String key = kind + ":" + name;
        if (source == null) {
            return context.settle(key, decide);
        }
        String own = decide.get();
        context.settle(key, () -> own);
        return own;
    }
}
