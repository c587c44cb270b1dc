package dev.dataflow.staging.internal;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Judges from the words of one SQL statement, without parsing it, how it uses a table or a column. Where they leave doubt, the answer is the safe one. */
record SqlWords(List<String> words) {
    private static final Set<String> ACROSS_ROWS = Set.of(
            "GROUP",
            "DISTINCT",
            "OVER",
            "LIMIT",
            "UNION",
            "INTERSECT",
            "EXCEPT",
            "RIGHT",
            "FULL",
            "UNIQUE",
            "ROWID",
            "_ROWID_",
            "OID");

    private static final Set<String> NUMERIC = Set.of("SUM", "TOTAL", "AVG", "ROUND", "ABS");
    private static final Set<String> OPERATORS = Set.of("+", "-", "*", "/", "%");

    /** By a statement's first word, the one before the table whose rows it goes through. */
    private static final Map<String, String> BEFORE_TABLE =
            Map.of("SELECT", "FROM", "DELETE", "FROM", "UPDATE", "UPDATE", "CREATE", "ON");

    SqlWords {
        words = words.stream().map(word -> word.toUpperCase(Locale.ROOT)).toList();
    }

    boolean names(String name) {
        return places(name).findAny().isPresent();
    }

    private IntStream places(String name) {
        String bare = name.toUpperCase(Locale.ROOT);
        List<String> spellings = List.of(bare, SqlScript.quote(bare), "[" + bare + "]", "'" + bare + "'");
        return IntStream.range(0, words.size()).filter(i -> spellings.contains(words.get(i)));
    }

    /** Whether values from elsewhere may come to stand in the column. */
    boolean mayRewrite(String table, String column) {
        return words.contains("UNION")
                || (words.contains("INTO") && names(table))
                || (words.contains("UPDATE") && names(table) && names(column));
    }

    /** Whether it casts the column to a number, or computes with it, just as it is stored. */
    boolean computesWith(String column) {
        return places(column).anyMatch(end -> {
            int start = at(end - 1).equals(".") ? end - 2 : end;
            String before = at(start - 1);
            String after = at(end + 1);
            String function = before.equals("(") && (after.equals(")") || after.equals(",")) ? at(start - 2) : "";
            boolean cast = at(start - 2).equals("CAST")
                    && after.equals("AS")
                    && !at(end + 2).matches(".*(TEXT|CHAR|LOB).*");
            boolean isColumn = !after.equals("(") && !after.equals(".") && !at(end).startsWith("'");
            return isColumn
                    && (cast || NUMERIC.contains(function) || OPERATORS.contains(before) || OPERATORS.contains(after));
        });
    }

    /** Whether what it makes of each row of the table is the same whatever other rows the table has. */
    boolean isRowByRow(String table, Set<String> aggregates) {
        int[] uses = places(table).filter(i -> !at(i + 1).equals(".")).toArray();
        if (uses.length != 1 || (at(0).equals("CREATE") && !at(1).equals("INDEX"))) {
            return false;
        }
        List<String> before = words.subList(0, uses[0]);
        return at(uses[0] - 1).equals(BEFORE_TABLE.get(at(0)))
                && Collections.frequency(before, "(") == Collections.frequency(before, ")")
                && Collections.disjoint(ACROSS_ROWS, words)
                && aggregates.stream()
                        .flatMapToInt(this::places)
                        .noneMatch(i -> at(i + 1).equals("("));
    }

    private String at(int index) {
        return index >= 0 && index < words.size() ? words.get(index) : "";
    }
}
