package dev.dataflow.job.internal;

import dev.dataflow.UsageException;
import dev.dataflow.job.OptionInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;

/** Reads a job option that is a list or a set: from a JSON array, or text with commas between the elements. */
record ListKind(OptionKind element, boolean set) implements OptionKind {

    @Override
    public String name() {
        return "list of " + element.name();
    }

    @Override
    public List<String> choices() {
        return element.choices();
    }

    @Override
    public List<OptionInfo> members() {
        return element.members();
    }

    @Override
    public Bound bind(Object json, String option) {
        List<Bound> elements = new ArrayList<>();
        for (Object each : elements(OptionKind.parsedIfBeginning("[", json, option))) {
            if (each == null) {
                throw new UsageException("The option '%s' holds a null. Leave it out.".formatted(option));
            }
            elements.add(element.bind(each, option));
        }
        List<Object> values = elements.stream().map(Bound::value).toList();
        return new Bound(
                set ? Collections.unmodifiableSet(new LinkedHashSet<>(values)) : values,
                elements.stream().map(Bound::stored).toList(),
                elements.stream().anyMatch(Bound::local));
    }

    private static List<?> elements(Object json) {
        if (json instanceof String text) {
            return text.isBlank()
                    ? List.of()
                    : Arrays.stream(text.split(",", -1)).map(String::strip).toList();
        }
        return json instanceof List<?> array ? array : List.of(json);
    }
}
