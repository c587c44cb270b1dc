package dev.dataflow.benchmarks.harness;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A generated column. */
record Field(String name, Kind kind, Function<SplittableRandom, @Nullable Object> values) {
    static final List<String> LATIN = words(
            "amber birch cedar delta ember fjord grove harbor island juniper kestrel lantern meadow north orchard café");
    static final List<String> OTHER_SCRIPTS = words("москва река δέλτα θάλασσα 東京 注文 배송 주문 طلب מסמך आदेश สินค้า 📦");

    private static final LocalDateTime START = LocalDateTime.of(2020, 1, 1, 0, 0);

    static Field of(String name, Kind kind) {
        return new Field(name, kind, random -> switch (kind) {
            case WHOLE, SMALL -> random.nextLong(1, 1_000);
            case DECIMAL -> BigDecimal.valueOf(random.nextLong(1_000_000), 2);
            case DATE -> START.toLocalDate().plusDays(random.nextInt(2_000));
            case TIME -> START.plusSeconds(random.nextInt(170_000_000));
            case FLAG -> random.nextBoolean();
            case TEXT -> phrase(random, LATIN, 1);
        });
    }

    static Field name(String name, List<String> words) {
        return new Field(name, Kind.TEXT, random -> phrase(random, words, 2) + " " + random.nextInt(100_000));
    }

    /** One of so many ids after a prefix, each as likely as any other. */
    static Field reference(String name, String prefix, int count) {
        return new Field(name, Kind.TEXT, random -> prefix + random.nextInt(1, count + 1));
    }

    /** Free text: 10% of it is null, 10% has a comma, 5% quotes and 2% a line end. */
    static Field note(String name, List<String> words, int length) {
        return new Field(name, Kind.TEXT, random -> {
            String first = phrase(random, words, 1 + random.nextInt(length));
            String second = phrase(random, words, 1 + random.nextInt(length));
            int share = random.nextInt(100);
            if (share < 10) {
                return null;
            }
            return (share < 20 ? "%s, %s" : share < 25 ? "%s \"%s\"" : share < 27 ? "%s\n%s" : "%s %s")
                    .formatted(first, second);
        });
    }

    private static String phrase(SplittableRandom random, List<String> words, int length) {
        StringBuilder phrase = new StringBuilder(words.get(random.nextInt(words.size())));
        for (int i = 1; i < length; i++) {
            phrase.append(' ').append(words.get(random.nextInt(words.size())));
        }
        return phrase.toString();
    }

    private static List<String> words(String words) {
        return List.of(words.split(" "));
    }
}
