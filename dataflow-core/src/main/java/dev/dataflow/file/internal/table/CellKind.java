package dev.dataflow.file.internal.table;

import dev.dataflow.value.Values;
import java.time.Duration;
import java.time.temporal.Temporal;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a cell seems to hold, before any column has a type. */
enum CellKind {
    EMPTY,
    /** Stands in for a value of any kind, as {@code n/a} or a sheet's error does. */
    UNKNOWN,
    TEXT,
    NUMBER,
    DATE;

    private static final Pattern STAND_IN = Pattern.compile(
            "(?is)n[/.]a\\.?|k\\.a\\.|null|none|nan|[-+]?inf(inity)?|tb[acd]|unknown|\\\\N|[-–—?.]+|#(n/a|[a-z/0]+[!?])|=.+");

    static CellKind of(Cells row, int column) {
        if (!row.has(column)) {
            return EMPTY;
        }
        Object value = row.values()[column];
        if (!(value instanceof String)) {
            boolean time = value instanceof Temporal || value instanceof Duration;
            return value instanceof Number ? NUMBER : time ? DATE : TEXT;
        }
        String text = row.text(column);
        if (Values.isNumber(text)) {
            return NUMBER;
        }
        return Values.isDate(text) ? DATE : STAND_IN.matcher(text).matches() ? UNKNOWN : TEXT;
    }

    /** What most of a column's values are. */
    static CellKind usual(Stream<CellKind> column) {
        List<CellKind> kinds = column.filter(CellKind::tells).toList();
        for (CellKind typed : List.of(NUMBER, DATE)) {
            if (Collections.frequency(kinds, typed) * 3 > kinds.size() * 2) {
                return typed;
            }
        }
        return kinds.isEmpty() ? EMPTY : TEXT;
    }

    boolean tells() {
        return this != EMPTY && this != UNKNOWN;
    }

    boolean isTyped() {
        return this == NUMBER || this == DATE;
    }
}
