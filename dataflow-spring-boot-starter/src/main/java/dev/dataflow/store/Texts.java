package dev.dataflow.store;

import java.util.regex.Pattern;

/** Makes messages fit to be stored. */
public final class Texts {
    private static final int MAX_LENGTH = 4_000;
    private static final Pattern PASSWORD =
            Pattern.compile("(?i)((?:password|pwd)=)[^&;\\s]+|(://[^/:@\\s]{0,200}:)[^/@\\s]{1,500}(?=@)");

    private Texts() {}

    /** Bounded, without passwords, and without NUL, which PostgreSQL refuses. */
    public static String storable(String text) {
        String bounded = text.length() <= MAX_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(MAX_LENGTH + 1, -1)) + "…";
        return withoutPasswords(bounded).replace("\0", "\\0");
    }

    static String withoutPasswords(String text) {
        return PASSWORD.matcher(text).replaceAll("$1$2***");
    }
}
