package dev.dataflow.job;

import dev.dataflow.UsageException;
import dev.dataflow.job.internal.NearestName;
import java.util.List;
import java.util.Map;

/**
 * Refuses options that are unknown or missing.
 *
 * @param group the dotted name of the option that these are members of; empty at the top
 */
record OptionNames(List<OptionInfo> known, String group) {

    void check(Map<?, ?> given) {
        refuseUnknown(given);
        refuseMissing(given);
    }

    private void refuseUnknown(Map<?, ?> given) {
        List<String> names = known.stream().map(OptionInfo::name).toList();
        for (Object name : given.keySet()) {
            if (!names.contains(name.toString())) {
                String all = names.isEmpty()
                        ? "It takes none."
                        : "The options%s are: %s."
                                .formatted(group.isEmpty() ? "" : " of '" + group + "'", String.join(", ", names));
                throw new UsageException("There is no option '%s'. %s%s"
                        .formatted(OptionKind.memberName(group, name), hint(name.toString(), names), all));
            }
        }
    }

    /** The name may be mistyped, or be right but belong in a group. */
    private String hint(String name, List<String> names) {
        for (OptionInfo option : known) {
            if (option.options().stream().anyMatch(member -> member.name().equals(name))) {
                return "Did you mean '%s.%s'? ".formatted(OptionKind.memberName(group, option.name()), name);
            }
        }
        return NearestName.hint(name, names);
    }

    private void refuseMissing(Map<?, ?> given) {
        List<String> missing = known.stream()
                .filter(option -> option.required() && given.get(option.name()) == null)
                .map(option -> "'%s' (%s)".formatted(OptionKind.memberName(group, option.name()), option.kind()))
                .toList();
        if (!missing.isEmpty()) {
            String sentence = missing.size() == 1 ? "The option %s is required." : "The options %s are required.";
            throw new UsageException(sentence.formatted(String.join(" and ", missing)));
        }
    }
}
