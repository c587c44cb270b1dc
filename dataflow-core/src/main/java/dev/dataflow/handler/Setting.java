package dev.dataflow.handler;

import dev.dataflow.UsageException;
import dev.dataflow.job.internal.DurationText;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One value in a pipeline's file, which may be absent. Scalars are taken as written. A method that finds the value
 * missing or wrong reports that with its line and column, and returns a stand-in, so that one pass finds every problem.
 */
public interface Setting {
    boolean isPresent();

    /** A member of this mapping. A member that nobody asks for is reported as an unknown key. */
    Setting get(String key);

    /** The members of a mapping whose keys are the user's own, in order; none if it is absent. */
    Map<String, Setting> entries();

    /** The elements of a list; a single value counts as one, and an absent one as none. */
    List<Setting> list();

    /** The required text, with each {@code ${NAME}} filled in. It cannot hold placeholders. */
    String text();

    /**
     * What the parser makes of the {@link #text}; empty if that is absent or wrong. The message of an exception that
     * the parser throws becomes the problem.
     */
    <T> Optional<T> as(Function<String, T> parser);

    /** The required text, with placeholders for the job and for the results of earlier handlers. */
    Template template();

    /** As {@link #template}, for what is needed once a run. It is filled from {@link Item#NONE}. */
    Template jobTemplate();

    /** The required value. A lone placeholder keeps its type, and a mapping or a list gives a map or a list. */
    Function<Item, @Nullable Object> value();

    /** The required JSON, given as text or as a mapping or list. Each placeholder is encoded for where it stands. */
    Function<Item, String> json();

    /** Reports what is wrong here, and how to mend it, in whole sentences. Only a setting's first problem is kept. */
    void problem(String message);

    default boolean flag(boolean fallback) {
        return as(text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "yes", "on" -> true;
                    case "false", "no", "off" -> false;
                    default -> throw new UsageException("'%s' is neither true nor false.".formatted(text));
                })
                .orElse(fallback);
    }

    default Optional<Integer> integer(int least) {
        return as(text -> {
            if (!text.matches("-?\\d{1,9}") || Integer.parseInt(text) < least) {
                throw new UsageException("'%s' is not a whole number of %d or more.".formatted(text, least));
            }
            return Integer.parseInt(text);
        });
    }

    default Optional<Duration> duration() {
        return as(DurationText::parse);
    }

    /** One of the enum's constants, whatever its case. */
    default <E extends Enum<E>> Optional<E> choice(Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return as(text -> choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new UsageException("'%s' is not one of %s."
                        .formatted(text, choices.toString().toLowerCase(Locale.ROOT)))));
    }

    /** The {@link #text} of each element of the {@link #list}. */
    default List<String> texts() {
        return list().stream().map(Setting::text).toList();
    }
}
