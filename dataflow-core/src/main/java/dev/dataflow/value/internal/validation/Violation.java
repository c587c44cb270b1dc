package dev.dataflow.value.internal.validation;

import dev.dataflow.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * One broken constraint.
 *
 * @param property the item's component at fault; empty if the item as a whole is
 * @param path from that component to the value, such as {@code [0].Menge}
 */
public record Violation(
        String property, String path, @Nullable Object value, String message) {

    /**
     * As a sentence, in the form of a conversion's.
     *
     * @param title what the source calls the component; null if it is no column, as a getter that compares two is not
     * @param cell the component's value as the source spells it
     */
    public String describe(Class<?> type, @Nullable String title, @Nullable Object cell) {
        String sentence = message.matches("(?s).*[.!?]") ? message : message + ".";
        if (title == null) {
            return type.getSimpleName() + (property.isEmpty() ? "" : "." + property) + path + ": " + sentence;
        }
        Object shown = path.isEmpty() ? cell : value;
        // An object that breaks a constraint as a whole has no one value to show.
        boolean whole = value != null && Constraints.areOn(value.getClass());
        return "Column '" + title + path + "': " + (whole ? "" : Values.quote(shown) + " ") + sentence;
    }
}
