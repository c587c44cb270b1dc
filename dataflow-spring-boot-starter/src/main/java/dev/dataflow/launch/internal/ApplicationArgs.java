package dev.dataflow.launch.internal;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * An application's arguments, split into Spring's properties and the words of a command.
 *
 * @param properties Spring's own, such as {@code --spring.profiles.active=prod}; no flag of ours has a dot
 * @param words the others, in order
 */
public record ApplicationArgs(List<String> properties, List<String> words) {
    private static final Pattern PROPERTY = Pattern.compile("--[^=.\\s]+\\.[^=]+(=.*)?", Pattern.DOTALL);

    public static ApplicationArgs of(String... all) {
        Map<Boolean, List<String>> sorted =
                Arrays.stream(all).collect(Collectors.partitioningBy(PROPERTY.asMatchPredicate()));
        return new ApplicationArgs(sorted.getOrDefault(true, List.of()), sorted.getOrDefault(false, List.of()));
    }
}
