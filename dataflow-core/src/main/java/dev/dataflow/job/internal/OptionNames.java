package dev.dataflow.job.internal;

import dev.dataflow.UsageException;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.value.Names;
import java.util.List;
import java.util.Map;

/**
 * Checks the names of a job's options, and refuses those that are unknown or missing.
 *
 * @param group the dotted name of the option that these are members of; empty at the top
 */
record OptionNames(List<OptionInfo> known, String group) {

    void check(Map<?, ?> given) {
        int matched = 0;
        boolean complete = true;
        for (OptionInfo option : known) {
            matched += given.containsKey(option.name()) ? 1 : 0;
            complete &= !option.required() || given.get(option.name()) != null;
        }
        if (matched < given.size()) {
            refuseUnknown(given);
        }
        if (!complete) {
            throw missing(given);
        }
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
        return Names.hint(name, names);
    }

    private UsageException missing(Map<?, ?> given) {
        List<String> missing = known.stream()
                .filter(option -> option.required() && given.get(option.name()) == null)
                .map(option -> "'%s' (%s)".formatted(OptionKind.memberName(group, option.name()), option.kind()))
                .toList();

        String sentence = missing.size() == 1 ? "The option %s is required." : "The options %s are required.";
        return new UsageException(sentence.formatted(String.join(" and ", missing)));
    }
}
