package dev.dataflow.jdbc.internal.postgres;

/**
 * Passes each value inside the literal of an array, a range or a composite through a check. The structure is copied as
 * it stands, for the server to judge.
 */
final class PostgresLiteral {
    /** Gives the text to send for the value at an index, which counts from the last opening bracket. */
    interface Part {
        String spell(int index, String value);
    }

    private final String text;
    private final StringBuilder out = new StringBuilder();
    private int at;

    private PostgresLiteral(String text) {
        this.text = text;
    }

    static String array(String text, char delimiter, Part element) {
        PostgresLiteral literal = new PostgresLiteral(text);
        // Bounds may come first: [0:1]={a,b}.
        literal.copyThrough("{");
        String ends = "{}" + delimiter;
        while (literal.at < text.length()) {
            int start = literal.at;
            String value = literal.value(ends, false);
            String raw = text.substring(start, literal.at).strip();
            boolean quoted = raw.startsWith("\"") && raw.endsWith("\"");
            boolean noValue = raw.isEmpty() || raw.equalsIgnoreCase("NULL");
            if (noValue || (!quoted && raw.replace("\\\"", "").contains("\""))) {
                literal.out.append(raw);
            } else {
                String inner = quoted ? new PostgresLiteral(raw).value("", false) : value.strip();
                literal.out.append(PostgresText.quoted(element.spell(0, inner)));
            }
            literal.copyThrough(ends);
        }
        return literal.out.toString();
    }

    /** For a range, a multirange or a composite, whose values stand between these brackets. */
    static String bracketed(String text, String opening, String closing, Part part) {
        PostgresLiteral literal = new PostgresLiteral(text);
        while (literal.copyThrough(opening) != 0) {
            char end = ',';
            for (int index = 0; end == ','; index++) {
                int start = literal.at;
                String value = literal.value(closing + ",", true);
                if (literal.at > start) {
                    literal.out.append(PostgresText.quoted(part.spell(index, value)));
                }
                end = literal.copyThrough(closing + ",");
            }
        }
        return literal.out.toString();
    }

    /** Copies up to and with the first of these characters, and gives it; 0 if the text ends first. */
    private char copyThrough(String ends) {
        while (at < text.length()) {
            char c = text.charAt(at++);
            out.append(c);
            if (ends.indexOf(c) >= 0) {
                return c;
            }
        }
        return 0;
    }

    /** Reads up to the first of these characters that is neither quoted nor escaped. */
    private String value(String ends, boolean doubledQuotes) {
        StringBuilder value = new StringBuilder();
        for (boolean quoted = false; at < text.length() && (quoted || ends.indexOf(text.charAt(at)) < 0); ) {
            char c = text.charAt(at++);
            if (at < text.length() && (c == '\\' || (doubledQuotes && quoted && c == '"' && text.charAt(at) == '"'))) {
                value.append(text.charAt(at++));
            } else if (c == '"') {
                quoted = !quoted;
            } else {
                value.append(c);
            }
        }
        return value.toString();
    }
}
