package dev.dataflow.csv.internal;

import dev.dataflow.value.Values;

/** Keeps spreadsheets from running text as a formula, in a way that can be undone exactly. */
final class FormulaGuard {
    static final char GUARD = '\'';

    private FormulaGuard() {}

    /** Whether text that begins with this character might need the guard. */
    static boolean mayBeginWith(char first) {
        return first < '0' || first == '=' || first == '@';
    }

    /** Text that only looks guarded is guarded too, or reading would take its own apostrophe off. */
    static boolean needsGuard(String text) {
        int start = 0;
        while (start < text.length() && text.charAt(start) == GUARD) {
            start++;
        }
        return start < text.length()
                && switch (text.charAt(start)) {
                    case '=', '@', '\t', '\r', '\n' -> true;
                    case '+', '-' -> !Values.isNumber(text.substring(start));
                    default -> false;
                };
    }

    /** Takes text that begins with the guard. */
    static String unguard(String text) {
        return needsGuard(text) ? text.substring(1) : text;
    }
}
