package dev.dataflow.job;

import java.util.List;

/**
 * A dataflow type, described for a listing or a form.
 *
 * @param name the name under which its jobs and schedules are stored
 */
public record TypeInfo(String name, List<String> aliases, String label, List<OptionInfo> options) {
    public TypeInfo {
        aliases = List.copyOf(aliases);
        options = List.copyOf(options);
    }
}
