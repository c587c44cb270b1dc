package dev.dataflow.job.internal;

import dev.dataflow.UsageException;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Function;

/**
 * Reads an option of a dataflow type that is a single value, such as a number, a date or a path.
 *
 * @param expected what a right value looks like, to follow "must be"
 * @param literal the JSON value that may stand for its text: a number or a boolean; or {@code String} for none
 */
record ScalarKind(String name, String expected, Class<?> literal, List<String> choices, Function<String, Bound> parser)
        implements OptionKind {
    private static final int LONGEST_SHOWN = 60;

    @Override
    public Bound bind(Object json, String option) {
        try {
            if (json instanceof String || literal.isInstance(json)) {
                return parser.apply(json.toString());
            }
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException | UsageException e) {
            // The parser's own message is left out: it may repeat a secret.
            throw mistyped(json, option);
        }
        throw mistyped(json, option);
    }

    private UsageException mistyped(Object json, String option) {
        String shown = PlainJson.write(json);
        boolean mayBeSecret = name.equals("secret") || name.equals("uri");
        if (shown.length() > LONGEST_SHOWN) {
            shown = shown.substring(0, LONGEST_SHOWN) + "...";
        }
        return new UsageException(
                "The option '%s' must be %s%s.".formatted(option, expected, mayBeSecret ? "" : ", not " + shown));
    }
}
