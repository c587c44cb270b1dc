package dev.dataflow;

import java.util.List;
import java.util.function.Function;

/**
 * The key of something that a job decides once, such as how a column spells its dates. See {@link RunContext#settle}.
 *
 * @param name under which the answer is stored with the checkpoint
 * @param <T> the type of the answer
 */
public record Decision<T>(String name, Function<T, String> encode, Function<String, T> decode) {
    private static final String BETWEEN_NAMES = "\u001f";

    public static Decision<String> text(String name) {
        return new Decision<>(name, text -> text, text -> text);
    }

    /** Any stored text but {@code false} is true. */
    public static Decision<Boolean> flag(String name) {
        return new Decision<>(name, String::valueOf, text -> !text.equals("false"));
    }

    /** For the names of columns. */
    public static Decision<List<String>> names(String name) {
        return new Decision<>(
                name,
                names -> String.join(BETWEEN_NAMES, names),
                text -> text.isEmpty() ? List.of() : List.of(text.split(BETWEEN_NAMES, -1)));
    }
}
