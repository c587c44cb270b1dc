package dev.dataflow.value.internal;

import dev.dataflow.value.Names;
import dev.dataflow.value.internal.BeanShape.Property;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which column fills each component of a record.
 *
 * @param labels for each component, the names that its column may have
 * @param columns for each component, the index of its column, or -1
 * @param rivals two columns that are both titles of one component, or none
 */
@SuppressWarnings("ArrayRecordComponent")
public record ColumnMatch(List<List<String>> labels, int[] columns, List<String> rivals) {

    /** What a source calls components. */
    public enum Naming {
        NAMES,
        TITLES,
        /** Whichever of the two fits the source better, as a whole: one component's title may be another's name. */
        EITHER
    }

    public static ColumnMatch of(List<Property> properties, List<String> given, Naming naming) {
        List<List<String>> names =
                properties.stream().map(each -> List.of(each.name())).toList();
        if (naming == Naming.NAMES || properties.stream().noneMatch(Property::isTitled)) {
            return of(names, given);
        }
        ColumnMatch byTitle = of(properties.stream().map(Property::titles).toList(), given);
        if (naming == Naming.TITLES) {
            return byTitle;
        }
        ColumnMatch byName = of(names, given);
        return byName.fit(given) > byTitle.fit(given) ? byName : byTitle;
    }

    private static ColumnMatch of(List<List<String>> labels, List<String> given) {
        int[] matches = Names.match(labels.stream().flatMap(List::stream).toList(), given);
        int[] columns = new int[labels.size()];
        Arrays.fill(columns, -1);
        List<String> rivals = List.of();
        for (int i = 0, label = 0; i < columns.length; i++) {
            for (int end = label + labels.get(i).size(); label < end; label++) {
                int match = matches[label];
                if (match >= 0 && columns[i] < 0) {
                    columns[i] = match;
                } else if (match >= 0 && match != columns[i]) {
                    rivals = List.of(given.get(columns[i]), given.get(match));
                }
            }
        }
        return new ColumnMatch(labels, columns, rivals);
    }

    /** Above all how many components are filled, and then how many of those match letter for letter. */
    private int fit(List<String> given) {
        int fit = 0;
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] >= 0) {
                fit += columns.length + (labels.get(i).contains(given.get(columns[i])) ? 2 : 1);
            }
        }
        return fit;
    }

    /** What to call a component's column that is not there. */
    String label(int component) {
        return String.join(" or ", labels.get(component));
    }

    /** For each of these components, a sentence that offers the nearest of the columns that fill none. */
    String hints(List<Integer> missing, List<String> given) {
        Set<String> free = new LinkedHashSet<>(given);
        Arrays.stream(columns).filter(column -> column >= 0).forEach(column -> free.remove(given.get(column)));
        return missing.stream()
                .map(i -> NearestName.titleHint(labels.get(i), free))
                .collect(Collectors.joining());
    }
}
