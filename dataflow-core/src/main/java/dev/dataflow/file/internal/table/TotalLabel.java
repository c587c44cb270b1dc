package dev.dataflow.file.internal.table;

import java.util.List;
import java.util.regex.Pattern;

/** Recognises the words that label a row of totals, such as {@code Total} or {@code Summe}. */
final class TotalLabel {
    private static final String REST = "([\\h:(].*)?";
    private static final Pattern SUBTOTAL =
            Pattern.compile("(?is)((sub|sous)[- ]?tota(l[es]?|al)|zwischensumme|teilergebnis)" + REST);
    private static final Pattern TOTAL = Pattern.compile(
            "(?is)((grand ?)?total[es]{0,2}|totaal|totalt|sum(me|ma|a)?|somme|(ins)?gesamt\\p{L}*)" + REST);
    private static final List<String> BEGINNINGS =
            List.of("tot", "sum", "som", "ges", "gra", "ins", "sub", "sou", "zwi", "tei");

    /** As a spreadsheet labels its subtotals: "North Total". */
    private static final List<String> ENDINGS = List.of(" total", " subtotal", " ergebnis");

    private TotalLabel() {}

    /** Asked of every row, so one letter at either end rules out most texts. */
    static boolean matches(String text) {
        int length = text.length();
        if (length < 3) {
            return false;
        }
        int first = text.charAt(0) | ' ';
        int last = text.charAt(length - 1) | ' ';
        return ((first == 't' || first == 's' || first == 'g' || first == 'i' || first == 'z') && begins(text))
                || ((last == 'l' || last == 's') && ends(text));
    }

    /** Whether the word comes first. One that comes last may end a name, as in "Colgate Total". */
    static boolean begins(String text) {
        for (String beginning : BEGINNINGS) {
            if ((text.charAt(1) | ' ') == beginning.charAt(1) && text.regionMatches(true, 0, beginning, 0, 3)) {
                return TOTAL.matcher(text).matches() || isSubtotal(text);
            }
        }
        return false;
    }

    private static boolean ends(String text) {
        for (String ending : ENDINGS) {
            int start = text.length() - ending.length();
            if (start > 0 && text.charAt(start) == ' ' && text.regionMatches(true, start, ending, 0, ending.length())) {
                return true;
            }
        }
        return false;
    }

    /** Whether the label is one that nothing else is named by. */
    static boolean isSubtotal(String text) {
        return SUBTOTAL.matcher(text).matches();
    }
}
