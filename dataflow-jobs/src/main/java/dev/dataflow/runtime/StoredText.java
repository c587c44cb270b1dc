package dev.dataflow.runtime;

import dev.dataflow.job.internal.Passwords;

/** Makes error messages fit to be kept in the job store, or shown from it. */
public final class StoredText {
    private static final int MAX_LENGTH = 4_000;

    private StoredText() {}

    /** Bounded, without passwords, and without NUL, which PostgreSQL refuses. */
    public static String storable(String text) {
        String bounded = text.length() <= MAX_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(MAX_LENGTH + 1, -1)) + "…";
        return Passwords.hide(bounded).replace("\0", "\\0");
    }
}
