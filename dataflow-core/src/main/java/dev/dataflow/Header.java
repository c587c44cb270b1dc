package dev.dataflow;

import dev.dataflow.value.Names;
import dev.dataflow.value.internal.NearestName;
import java.lang.ref.WeakReference;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The column names that many {@link Row}s share. Code that prepares something for each header may compare headers with
 * {@code ==} first: a reader makes one, and rows derived in the same way share theirs.
 */
public final class Header {
    // A step that invents a name for each row must not grow the cache without end.
    private static final int MAX_DERIVED = 256;

    // JSON objects with ever other keys each bring a header of their own, and must still share their file's first rows.
    private static volatile @Nullable RenamedText lastRenamed;

    private final List<String> names;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final @Nullable TextSource text;

    /** The columns whose text is not from that source. */
    private final Map<String, Optional<TextSource>> columnTexts;

    /** By name; a column that is not here has its name for a title. */
    private final Map<String, String> titles;

    private final boolean sparse;
    private final Map<Map<String, String>, Header> renamings = new ConcurrentHashMap<>();
    private final Map<BitSet, Header> narrowed = new ConcurrentHashMap<>();
    private final Map<String, Header> toggled = new ConcurrentHashMap<>();
    private final Map<String, Header> detached = new ConcurrentHashMap<>();

    /**
     * What a reader of text knows about how its source spells numbers and dates, for whoever gives the values a type.
     *
     * @param firstRows the source's first rows, the same whether or not the run resumes
     * @param locale the locale that the user stated, if any
     * @param dateFormat the date pattern that the user stated, if any
     * @param zone the zone that the user stated for times without an offset, if any
     */
    public record TextSource(
            List<Row> firstRows,
            @Nullable Locale locale,
            @Nullable String dateFormat,
            @Nullable ZoneId zone) {
        public TextSource {
            firstRows = List.copyOf(firstRows);
        }

        private TextSource copying(String from, String to) {
            List<Row> rows = firstRows.stream()
                    .map(row -> row.with(to, row.header().indexOf(from) < 0 ? null : row.get(from)))
                    .toList();
            return new TextSource(rows, locale, dateFormat, zone);
        }

        @SuppressWarnings("ReferenceEquality")
        private TextSource renamed(Map<String, String> exact) {
            Map<String, String> relevant = new HashMap<>(exact);
            Header first = firstRows.isEmpty() ? Header.of() : firstRows.get(0).header();
            relevant.entrySet()
                    .removeIf(name -> first.indexOf(name.getKey()) < 0 && first.indexOf(name.getValue()) < 0);
            RenamedText known = lastRenamed;
            TextSource result =
                    known != null && known.from.get() == this && known.names.equals(relevant) ? known.to.get() : null;
            if (result == null) {
                result = withFirstRowsRenamed(relevant);
                lastRenamed = new RenamedText(new WeakReference<>(this), relevant, new WeakReference<>(result));
            }
            return result;
        }

        private TextSource withFirstRowsRenamed(Map<String, String> exact) {
            Map<Header, Header> headers = new HashMap<>();
            List<Row> rows = new ArrayList<>();
            for (Row row : firstRows) {
                // The first rows still have the columns that a step has dropped, whose names are free again.
                for (String name : exact.values()) {
                    row = exact.containsKey(name) || row.header().indexOf(name) < 0 ? row : row.without(name);
                }
                rows.add(row.under(headers.computeIfAbsent(row.header(), old -> Header.of(old.namesAfter(exact)))));
            }
            return new TextSource(rows, locale, dateFormat, zone);
        }
    }

    private record RenamedText(
            WeakReference<TextSource> from, Map<String, String> names, WeakReference<TextSource> to) {}

    private Header(
            List<String> names,
            @Nullable TextSource text,
            Map<String, Optional<TextSource>> columnTexts,
            Map<String, String> titles,
            boolean sparse) {
        this.titles = titles;
        this.columnTexts = columnTexts;
        this.sparse = sparse;
        this.names = List.copyOf(names);
        this.text = text;
        for (String name : this.names) {
            if (indexes.putIfAbsent(name, indexes.size()) != null) {
                throw new IllegalArgumentException("The column '%s' is named twice. Rename one.".formatted(name));
            }
        }
    }

    public static Header of(String... names) {
        return of(Arrays.asList(names));
    }

    public static Header of(List<String> names) {
        return new Header(names, null, Map.of(), Map.of(), false);
    }

    public Header withTextSource(TextSource source) {
        return new Header(names, source, Map.of(), titles, sparse);
    }

    /** This header with a column whose text is copied from one of another header's, and so is spelled and titled as that is. */
    public Header withTextSourceOf(String column, Header from, int fromColumn) {
        String original = from.names.get(fromColumn);
        Optional<TextSource> source = from.textSource(fromColumn);
        return withColumnText(column, original.equals(column) ? source : source.map(it -> it.copying(original, column)))
                .withTitle(column, from.title(fromColumn));
    }

    /** This header with another {@link #title} for a column. */
    public Header withTitle(String column, String title) {
        if (title.equals(titles.getOrDefault(column, column))) {
            return this;
        }
        Map<String, String> changed = new HashMap<>(titles);
        changed.put(column, title);
        return new Header(names, text, columnTexts, changed, sparse);
    }

    private Map<String, String> titlesOf(List<String> columns) {
        if (titles.isEmpty()) {
            return titles;
        }
        Map<String, String> kept = new HashMap<>(titles);
        kept.keySet().retainAll(Set.copyOf(columns));
        return kept;
    }

    /** See {@link Row#renamed(Map)}. */
    Header renamed(Map<String, String> newNames) {
        Header known = renamings.get(newNames);
        if (known != null) {
            return known;
        }
        List<String> old = List.copyOf(newNames.keySet());
        int[] columns = Names.match(old, names);
        Map<String, String> exact = new HashMap<>();
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] < 0) {
                throw new IllegalArgumentException("There is no column '%s' to rename. %sThe columns are %s."
                        .formatted(old.get(i), NearestName.titleHint(List.of(old.get(i)), names), this));
            }
            exact.put(names.get(columns[i]), newNames.get(old.get(i)));
        }
        List<String> changed = namesAfter(exact);
        Map<String, String> keptTitles = new HashMap<>();
        Map<String, Optional<TextSource>> keptTexts = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            if (keptTitles.put(changed.get(i), title(i)) != null) {
                throw new IllegalArgumentException(
                        "Renaming gives two columns the name '%s'. Choose another name, or rename or drop the other column."
                                .formatted(changed.get(i)));
            }
            if (columnTexts.containsKey(names.get(i))) {
                keptTexts.put(changed.get(i), textSource(i).map(source -> source.renamed(exact)));
            }
        }
        Header derived = new Header(changed, text == null ? null : text.renamed(exact), keptTexts, keptTitles, sparse);
        return remember(renamings, Map.copyOf(newNames), derived);
    }

    private List<String> namesAfter(Map<String, String> exact) {
        return names.stream().map(name -> exact.getOrDefault(name, name)).toList();
    }

    /** This header with a column whose text may not be the source's, and so is read only where it has one meaning. */
    public Header withoutTextSource(String column) {
        Header known = detached.get(column);
        if (known != null) {
            return known;
        }
        Header derived = textSource(indexOf(column)).isEmpty() ? this : withColumnText(column, Optional.empty());
        return remember(detached, column, derived);
    }

    private Header withColumnText(String column, Optional<TextSource> source) {
        Map<String, Optional<TextSource>> changed = new HashMap<>(columnTexts);
        changed.put(column, source);
        return new Header(names, text, changed, titles, sparse);
    }

    /** This header for a source whose items each have only some of its columns, as JSON objects do. */
    public Header sparse() {
        return new Header(names, text, columnTexts, titles, true);
    }

    /** Whether a file's writer leaves empty a column that such a row lacks, instead of rejecting the row. */
    public boolean isSparse() {
        return sparse;
    }

    public List<String> names() {
        return names;
    }

    /**
     * What the source calls a column, for messages: its name before it was {@link Row#renamed renamed}, or a component's
     * first {@link Title}, or else its name.
     */
    public String title(int column) {
        String name = names.get(column);
        return titles.getOrDefault(name, name);
    }

    public List<String> titles() {
        return namesAfter(titles);
    }

    public int size() {
        return names.size();
    }

    /** The index of the column with exactly this name, or -1. */
    public int indexOf(String name) {
        return indexes.getOrDefault(name, -1);
    }

    public Optional<TextSource> textSource() {
        return Optional.ofNullable(text);
    }

    /** Where one column's text is from: the header's source, unless the column was given another or none. */
    public Optional<TextSource> textSource(int column) {
        return columnTexts.getOrDefault(names.get(column), textSource());
    }

    boolean hasText() {
        return text != null || !columnTexts.isEmpty();
    }

    /** A row of these values, one for each column. It keeps the array, which the caller then leaves alone. */
    public Row row(@Nullable Object... values) {
        if (values.length != names.size()) {
            throw new IllegalArgumentException(
                    "Got %d values for the %d columns %s.".formatted(values.length, names.size(), names));
        }
        return new Row(this, values, null);
    }

    /**
     * A row of the map's entries, with a {@link Row#has gap} for each column that it lacks. Returns null if the map has
     * a key that is no column.
     */
    public @Nullable Row rowOf(Map<?, ?> fields) {
        @Nullable Object[] values = new Object[names.size()];
        BitSet gaps = fields.size() < values.length ? new BitSet(values.length) : null;
        int index = 0;
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            if (index >= values.length || !names.get(index).equals(field.getKey())) {
                index = indexOf(String.valueOf(field.getKey()));
                if (index < 0) {
                    return null;
                }
            }
            if (gaps != null) {
                gaps.set(index);
            }
            values[index++] = field.getValue();
        }
        if (gaps != null) {
            gaps.flip(0, values.length);
        }
        return new Row(this, values, gaps);
    }

    /** This header without the columns at these indexes. */
    Header without(BitSet columns) {
        Header known = narrowed.get(columns);
        if (known != null) {
            return known;
        }
        List<String> kept =
                names.stream().filter(name -> !columns.get(indexOf(name))).toList();
        return remember(narrowed, columns, new Header(kept, text, columnTexts, titlesOf(kept), sparse));
    }

    /** This header with the column added at the end if it lacks it, and without the column if it has it. */
    Header toggle(String name) {
        Header known = toggled.get(name);
        if (known != null) {
            return known;
        }
        List<String> changed = new ArrayList<>(names);
        if (!changed.remove(name)) {
            changed.add(name);
        }
        return remember(toggled, name, new Header(changed, text, columnTexts, titlesOf(changed), sparse));
    }

    private static <K> Header remember(Map<K, Header> cache, K key, Header derived) {
        return cache.size() < MAX_DERIVED ? cache.computeIfAbsent(key, any -> derived) : derived;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Header header && names.equals(header.names));
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    @Override
    public String toString() {
        return names.toString();
    }
}
