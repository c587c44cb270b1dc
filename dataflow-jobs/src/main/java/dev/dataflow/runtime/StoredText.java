package dev.dataflow.runtime;

import dev.dataflow.internal.Faults;
import dev.dataflow.internal.Passwords;

/** Makes error messages fit to be kept in the job store, or shown from it. */
public final class StoredText {
    private static final int MAX_LENGTH = 4_000;

    private StoredText() {}

    /** Bounded, without passwords, and without NUL, which PostgreSQL refuses. */
    public static String storable(String text) {
        return Passwords.hide(Faults.shorten(text, MAX_LENGTH)).replace("\0", "\\0");
    }
}
