package dev.dataflow.jdbc.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.JsonLimits;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the values that PostgreSQL would silently change when it parses them from text, for each of its base types. */
final class PostgresLimits {
    /** These keep a value or refuse it. Coordinates and vectors are floating point, and take the nearest fraction. */
    private static final Set<String> EXACT =
            words("aclitem bit box cidr circle inet jsonpath line lseg macaddr macaddr8 path pg_lsn"
                    + " pg_snapshot point polygon refcursor regclass regcollation regconfig regdictionary regnamespace regoper"
                    + " regoperator regproc regprocedure regrole regtype tsquery txid_snapshot varbit xml"
                    + " citext cube geography geometry halfvec lquery ltree ltxtquery sparsevec vector");

    private static final Set<String> CHECKED = words("bpchar char cid hstore int2vector interval jsonb money name oid"
            + " oidvector tid timetz tsvector varchar xid xid8");
    /** The server's own types, which take no input. */
    private static final Set<String> INTERNAL = words("gtsvector pg_brin_bloom_summary pg_brin_minmax_multi_summary"
            + " pg_dependencies pg_mcv_list pg_ndistinct pg_node_tree");

    private static final int NAME_BYTES = 63;
    private static final int LAST_POSITION = 16_383;
    private static final int MOST_POSITIONS = 256;

    private PostgresLimits() {}

    private static Set<String> words(String list) {
        return Set.of(list.split(" "));
    }

    /** Whether the server might change a value that it parses for this column. */
    static boolean needsCheck(TableColumn column) {
        String name = column.definition().baseName();
        return switch (column.type()) {
            case DECIMAL -> column.scale() != TableColumn.UNLIMITED;
            case REAL, DOUBLE, DATE, TIME, TIMESTAMP, INSTANT, JSON -> true;
            case TEXT -> column.size() != TableColumn.UNLIMITED;
            default -> CHECKED.contains(name) || INTERNAL.contains(name);
        };
    }

    static boolean isInternal(TableColumn column) {
        return INTERNAL.contains(column.definition().baseName());
    }

    /** Whether nothing is known of the type, as of most that extensions bring. */
    static boolean isUnknown(TableColumn column) {
        String name = column.definition().baseName();
        return !name.isEmpty()
                && PostgresColumns.type(name) == ColumnType.OTHER
                && !EXACT.contains(name)
                && !needsCheck(column);
    }

    static Function<String, @Nullable String> silentChanges(TableColumn column) {
        return switch (column.definition().baseName()) {
            case "interval" -> {
                PostgresInterval interval = new PostgresInterval(column.scale());
                yield unless(
                        interval::keeps,
                        "is finer than the column's interval, or lacks its unit. Truncate it in a step, and name each unit");
            }
            case "jsonb" -> text -> text.indexOf('{') < 0 ? null : JsonLimits.objection(text, false);
            case "name" ->
                unless(
                        text -> text.getBytes(UTF_8).length <= NAME_BYTES,
                        "is longer than %d bytes".formatted(NAME_BYTES));
            case "char" -> unlessLike("\\p{ASCII}?|\\\\[0-3][0-7]{2}", "is more than one byte");
            case "oid", "xid", "cid" ->
                unless(text -> isUnsigned(text, Integer.SIZE), "is not a number from 0 to 4294967295");
            case "xid8" -> unless(text -> isUnsigned(text, Long.SIZE), "is not a number of 64 bits without a sign");
            case "oidvector" ->
                unless(
                        text -> text.isBlank()
                                || Arrays.stream(text.strip().split("\\s+"))
                                        .allMatch(oid -> isUnsigned(oid, Integer.SIZE)),
                        "is not a list of numbers from 0 to 4294967295");
            case "int2vector" -> unlessLike("[-\\d\\s]*+", "is not a list of whole numbers");
            case "tid" -> unlessLike("\\(\\d++, *+\\d++\\)", "is not a row's place, such as (0,1)");
            case "tsvector" ->
                unless(
                        PostgresLimits::keepsPositions,
                        "has a position above %d, or more than %d for one word"
                                .formatted(LAST_POSITION, MOST_POSITIONS));
            case "hstore" -> unless(PostgresLimits::hasDistinctKeys, "has a key twice, and only one would be kept");
            // These come here only with a collation that makes them no plain text.
            case "varchar", "bpchar" ->
                unless(
                        text -> text.codePointCount(0, text.length()) <= column.size(),
                        "is longer than %d characters".formatted(column.size()));
            default -> text -> null;
        };
    }

    private static Function<String, @Nullable String> unless(Predicate<String> kept, String objection) {
        return text -> kept.test(text) ? null : objection;
    }

    private static Function<String, @Nullable String> unlessLike(String pattern, String objection) {
        return unless(Pattern.compile(pattern).asMatchPredicate(), objection);
    }

    /** A leading zero would make it octal. */
    private static boolean isUnsigned(String text, int bits) {
        return text.matches("0|[1-9]\\d{0,19}") && new BigInteger(text).bitLength() <= bits;
    }

    private static boolean keepsPositions(String vector) {
        for (Matcher word = Syntax.WORD.matcher(vector); word.find(); ) {
            String[] positions = Objects.toString(word.group(1), "").split("\\D+");
            if (positions.length > MOST_POSITIONS
                    || Arrays.stream(positions)
                            .anyMatch(at ->
                                    at.length() > 5 || (at.length() == 5 && Integer.parseInt(at) > LAST_POSITION))) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasDistinctKeys(String store) {
        Set<String> keys = new HashSet<>();
        for (Matcher pair = Syntax.PAIR.matcher(store); pair.find(); ) {
            if (!keys.add(pair.group(1).replaceAll("(?s)\\\\(.)|\"", "$1"))) {
                return false;
            }
        }
        return true;
    }

    /** Apart, so that only a load of these types compiles them. */
    private static final class Syntax {
        static final Pattern WORD =
                Pattern.compile("(?s)\\G\\s*+(?:'(?:[^'\\\\]++|\\\\.|'')*+'|(?:[^\\s:\\\\]++|\\\\.)++)(?::(\\S*+))?");
        static final Pattern PAIR = Pattern.compile(
                "(?s)\\G\\s*+(%1$s|(?:[^\\s=\\\\]++|\\\\.)++)\\s*+=>\\s*+(?:%1$s|(?:[^\\s,\\\\]++|\\\\.)++)\\s*+,?"
                        .formatted("\"(?:[^\"\\\\]++|\\\\.)*+\""));
    }
}
