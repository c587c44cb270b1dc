package dev.dataflow.xlsx.internal;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Encodes and decodes XLSX's escapes, such as {@code _x0007_}, for characters that XML cannot hold. */
final class CellEscapes {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("_(?=x\\p{XDigit}{4})|[^\\t\\n\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private CellEscapes() {}

    static String unescape(String text) {
        if (!text.contains("_x")) {
            return text;
        }
        return ESCAPE.matcher(text)
                .replaceAll(
                        match -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(match.group(1)))));
    }

    static String escape(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c >= Character.MIN_SURROGATE || (c == '_' && text.startsWith("x", i + 1))) {
                return NEEDS_ESCAPE
                        .matcher(text)
                        .replaceAll(
                                match -> "_x" + HEX.toHexDigits(match.group().charAt(0)) + "_");
            }
        }
        return text;
    }
}
