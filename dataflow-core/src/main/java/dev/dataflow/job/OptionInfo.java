package dev.dataflow.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One option of a type, for a listing or a form.
 *
 * @param kind {@code text}, {@code integer}, {@code decimal}, {@code boolean}, {@code path}, {@code duration}, {@code
 *     choice}, {@code secret}, {@code group}, {@code list of text} and so on
 * @param defaultValue as a user would type it
 * @param choices the values of a choice
 * @param options the members of a group
 */
public record OptionInfo(
        String name,
        String kind,
        boolean required,
        @Nullable String defaultValue,
        List<String> choices,
        List<OptionInfo> options) {

    public OptionInfo {
        choices = List.copyOf(choices);
        options = List.copyOf(options);
    }
}
