package dev.dataflow.jdbc.internal.relation;

import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.mapping.ColumnSupply;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stands in a gathered row for an id that is looked up only when the row is applied.
 *
 * @param cells what the lookup reads, under names that no column has
 */
record AwaitedCode(Map<String, @Nullable Object> cells) {
    private static final String PREFIX = "dataflow code ";

    static AwaitedCode of(ParentTable parent, int lookup, @Nullable Object[] inputs) {
        Map<String, @Nullable Object> cells = new LinkedHashMap<>();
        for (String title : ColumnSupply.titlesOf(parent.lookup())) {
            int place = ColumnSupply.titlesOf(parent.lookup()).indexOf(title);
            cells.put(
                    nameOf(lookup, title),
                    KeptRows.kept(parent.table(), parent.inputs().get(place), inputs[place]));
        }
        return new AwaitedCode(cells);
    }

    /** The lookups that read these names in place of the source's titles. */
    static List<Lookup> renamed(List<Lookup> lookups) {
        List<Lookup> renamed = new ArrayList<>();
        List<String> filled = new ArrayList<>();
        for (Lookup lookup : lookups) {
            Names earlier = Names.of(filled);
            UnaryOperator<String> name = title -> earlier.indexOf(title) >= 0 ? title : nameOf(renamed.size(), title);
            Map<String, String> others = new LinkedHashMap<>();
            lookup.alsoFilled().forEach((column, title) -> others.put(column, name.apply(title)));
            renamed.add(new Lookup(
                    lookup.columns(),
                    lookup.titles().stream().map(name).toList(),
                    lookup.by(),
                    lookup.table(),
                    lookup.taken(),
                    lookup.unknown(),
                    others));
            filled.addAll(lookup.columns());
        }
        return renamed;
    }

    private static String nameOf(int lookup, String title) {
        return PREFIX + lookup + ": " + title;
    }

    /** What a message should call the cell with this name. */
    static String titleOf(String name) {
        return isName(name) ? name.substring(name.indexOf(": ") + 2) : name;
    }

    static boolean isName(String name) {
        return name.startsWith(PREFIX);
    }
}
