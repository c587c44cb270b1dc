package dev.dataflow.internal;

import java.util.regex.Pattern;

/** Takes passwords out of messages, in which drivers repeat their URLs. */
public final class Passwords {
    // A password may itself hold an @, so it runs to the last one.
    private static final Pattern PASSWORD =
            Pattern.compile("(?i)((?:password|pwd)=)[^&;\\s]+|(://[^/:@\\s]{0,200}:)[^/\\s]{1,500}(?=@)");

    private Passwords() {}

    public static String hide(String text) {
        // The reason of each rejection passes through here.
        boolean possible = text.contains("d=") || text.contains("D=") || text.contains("://");
        return possible ? PASSWORD.matcher(text).replaceAll("$1$2***") : text;
    }
}
