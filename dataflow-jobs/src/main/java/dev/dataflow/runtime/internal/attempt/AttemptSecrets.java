package dev.dataflow.runtime.internal.attempt;

import dev.dataflow.DataflowException;
import dev.dataflow.Progress;
import dev.dataflow.Rejection;
import dev.dataflow.Secret;
import dev.dataflow.job.internal.PlainJson;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives secrets to one attempt, and masks their values in the logs, errors and rejections that it stores. */
public final class AttemptSecrets {
    private static final int SHORTEST_TELLING = 4;

    private final Function<String, @Nullable String> values;
    private volatile List<Spelling> spellings = List.of();

    private record Spelling(String text, String shownAs, boolean inItems) {}

    public AttemptSecrets(Function<String, @Nullable String> values) {
        this.values = values;
    }

    public String reveal(Secret secret) {
        String value = values.apply(secret.name());
        if (value == null) {
            throw new DataflowException(
                    "The secret '%1$s' is not set. Give it to JobRuntime.Builder.secrets, or in Spring Boot set dataflow.secrets.%1$s."
                            .formatted(secret.name()));
        }
        add(value, "***", true);
        return value;
    }

    /** For a value that only may be secret. Rejected items keep it, so that a replay gets them as they were. */
    void conceal(String value, String shownAs) {
        add(value, shownAs, false);
    }

    private synchronized void add(String value, String shownAs, boolean inItems) {
        String json = PlainJson.write(value);
        String encoded = URLEncoder.encode(value, StandardCharsets.UTF_8);
        Stream<Spelling> more = Stream.of(
                        value, json.substring(1, json.length() - 1), encoded, encoded.replace("+", "%20"))
                .filter(text -> !text.isBlank())
                .map(text -> new Spelling(text, shownAs, inItems));
        // Longest first, in case one secret holds another.
        spellings = Stream.concat(spellings.stream(), more)
                .distinct()
                .sorted(Comparator.comparingInt(spelling -> -spelling.text.length()))
                .toList();
    }

    String hide(String text) {
        return hide(text, false);
    }

    private String hide(String text, boolean isItem) {
        String hidden = text;
        for (Spelling spelling : spellings) {
            if (spelling.inItems || !isItem) {
                hidden = isItem
                        ? hidden.replace(spelling.text, Rejection.HIDDEN_SECRET)
                        : hideCutShort(hidden.replace(spelling.text, spelling.shownAs), spelling);
            }
        }
        return hidden;
    }

    /** Messages shorten long values, which can leave the beginning of a secret before an ellipsis. */
    private static String hideCutShort(String text, Spelling secret) {
        if (secret.text.length() <= SHORTEST_TELLING || text.indexOf('…') < 0) {
            return text;
        }
        String beginning = secret.text.substring(0, SHORTEST_TELLING);
        StringBuilder hidden = new StringBuilder();
        int from = 0;
        for (int at = text.indexOf(beginning); at >= 0; at = text.indexOf(beginning, Math.max(at + 1, from))) {
            int cut = text.indexOf('…', at);
            if (cut >= 0 && secret.text.regionMatches(0, text, at, cut - at)) {
                hidden.append(text, from, at).append(secret.shownAs);
                from = cut;
            }
        }
        return hidden.append(text, from, text.length()).toString();
    }

    public Rejection hide(Rejection it) {
        return new Rejection(
                it.position(), it.line(), hide(it.stage()), hide(it.reason()), hide(it.item(), true), it.route());
    }

    Progress hide(Progress progress) {
        return new Progress(
                progress.parts().stream()
                        .map(it ->
                                new Progress.Part(it.kind(), hide(it.name()), it.items(), it.rejected(), it.millis()))
                        .toList(),
                progress.share());
    }

    List<String> hide(List<String> texts) {
        return texts.isEmpty() ? texts : texts.stream().map(this::hide).toList();
    }
}
