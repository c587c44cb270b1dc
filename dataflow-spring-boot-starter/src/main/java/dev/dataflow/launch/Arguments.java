package dev.dataflow.launch;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * An application's arguments, sorted.
 *
 * @param properties Spring's own, such as {@code --spring.profiles.active=prod}; no flag of ours has a dot
 * @param words the others, in order
 */
record Arguments(List<String> properties, List<String> words) {
    private static final Pattern PROPERTY = Pattern.compile("--[^=.\\s]+\\.[^=]+(=.*)?", Pattern.DOTALL);

    static Arguments of(String... all) {
        Map<Boolean, List<String>> sorted =
                Arrays.stream(all).collect(Collectors.partitioningBy(PROPERTY.asMatchPredicate()));
        return new Arguments(sorted.getOrDefault(true, List.of()), sorted.getOrDefault(false, List.of()));
    }
}
