package dev.dataflow.pipeline.internal.types;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much a guard lets pass, as people write it. */
public record GuardLimit(long rows, double share) {
    /** Any row is too many. */
    private static final GuardLimit NONE = new GuardLimit(0, 0);

    private static final Pattern JOINT = Pattern.compile("(?U)\\s+(and|or)\\s+");
    private static final Pattern AMOUNT = Pattern.compile(
            "(?U)\\s*(?:(?<rows>[0-9]{1,18})(?:\\s*rows?)?|(?<percent>[0-9]{1,3}(?:[.,][0-9]{1,9})?)\\s*%)\\s*");

    /**
     * Reads {@code 100}, {@code 5%}, {@code 5% and 100} or {@code 5% or 100}. Each limit that it gives needs a guard of its own.
     *
     * @throws UsageException if it is none of these
     */
    public static List<GuardLimit> parse(Optional<Object> given) {
        if (given.isEmpty()) {
            return List.of(NONE);
        }
        String text = given.get().toString().toLowerCase(Locale.ROOT);
        Matcher joint = JOINT.matcher(text);
        if (!joint.find()) {
            return List.of(amount(text, given.get()));
        }
        GuardLimit one = amount(text.substring(0, joint.start()), given.get());
        GuardLimit other = amount(text.substring(joint.end()), given.get());
        return joint.group(1).equals("or")
                ? List.of(one, other)
                : List.of(new GuardLimit(Math.max(one.rows, other.rows), Math.max(one.share, other.share)));
    }

    private static GuardLimit amount(String text, Object given) {
        Matcher amount = AMOUNT.matcher(text);
        if (amount.matches()) {
            if (amount.group("rows") != null) {
                return new GuardLimit(Long.parseLong(amount.group("rows")), 0);
            }
            double share = new BigDecimal(amount.group("percent").replace(',', '.'))
                    .movePointLeft(2)
                    .doubleValue();
            if (share <= 1) {
                return new GuardLimit(0, share);
            }
        }
        throw new UsageException(
                "%s is no limit. Write a number of rows such as 100, a share up to 100%% such as 5%%, or both, as in '5%% and 100' or '5%% or 100'."
                        .formatted(Values.quote(given.toString())));
    }

    public Guard on(Guard guard) {
        return new Guard(
                guard.description(), guard.counted(), rows, share, guard.column(), guard.test(), guard.query());
    }
}
