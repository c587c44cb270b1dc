package dev.dataflow.cli.internal.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.value.Names;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Makes names of titles that every database and Java take, and that a load matches with each other. */
final class Identifiers {
    /** PostgreSQL keeps 63 bytes, of which some are left for a number. */
    private static final int LONGEST = 56;

    private static final Pattern WORD_START =
            Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");
    /** MySQL takes no character beyond the first plane. */
    private static final Pattern NO_LETTERS =
            Pattern.compile("[[^\\p{L}\\p{Nd}\\p{Mn}\\p{Mc}]\\x{10000}-\\x{10ffff}]+");
    /** The hidden columns of PostgreSQL and InnoDB, which no quotes make available. */
    private static final Set<String> SYSTEM_COLUMNS = Set.of(
            "tableoid", "xmin", "xmax", "cmin", "cmax", "ctid", "db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id");

    private static final Set<String> OBJECT_METHODS =
            Set.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

    private Identifiers() {}

    /** A name in snake case for each title, no two of which match each other. */
    static List<String> forColumns(List<String> titles) {
        Set<String> taken = new HashSet<>();
        Map<String, Integer> uses = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String title : titles) {
            String base = snakeCase(title, "column_" + (names.size() + 1));
            String name = SYSTEM_COLUMNS.contains(base) ? base + "_" : base;
            while (!taken.add(
                    Names.key(Normalizer.normalize(name, Normalizer.Form.NFD).replaceAll("\\p{Mn}", "")))) {
                name = base + "_" + (uses.merge(base, 1, Integer::sum) + 1);
            }
            names.add(name);
        }
        return names;
    }

    static String snakeCase(String title, String otherwise) {
        String words = WORD_START
                .matcher(Normalizer.normalize(title, Normalizer.Form.NFKC))
                .replaceAll(" ")
                .toLowerCase(Locale.ROOT);
        String name = NO_LETTERS.matcher(words).replaceAll(" ").strip();
        name = name.substring(0, Math.min(name.length(), LONGEST));
        while (name.getBytes(UTF_8).length > LONGEST) {
            name = name.substring(0, name.length() - 1);
        }
        name = name.strip().replace(' ', '_');
        if (name.isEmpty()) {
            return otherwise;
        }
        return Character.isLetter(name.charAt(0)) ? name : "_" + name;
    }

    static String forComponent(String name) {
        String camel = Pattern.compile("(?<=.)_(.?)").matcher(name).replaceAll(found -> capitalized(found.group(1)));
        return SourceVersion.isKeyword(camel) || OBJECT_METHODS.contains(camel) ? camel + "_" : camel;
    }

    static String capitalized(String word) {
        return word.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }
}
