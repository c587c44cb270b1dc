package dev.dataflow.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;

/** Packs and unpacks files by their ending. */
public final class Gzip {
    private static final String ENDING = ".gz";
    private static final int BUFFER = 1 << 16;

    private Gzip() {}

    /** Whether the name has this ending, such as {@code .csv}, in any case and with or without {@code .gz} after it. */
    public static boolean hasEnding(String name, String ending) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.endsWith(ending) || lower.endsWith(ending + ENDING);
    }

    public static InputStream unpacking(String name, InputStream in) throws IOException {
        return hasEnding(name, ENDING) ? new GzipMembers(in, BUFFER) : in;
    }

    static OutputStream packing(String name, OutputStream out) throws IOException {
        return hasEnding(name, ENDING) ? new Packer(out) : out;
    }

    private static final class Packer extends GZIPOutputStream {
        // On tables this takes less than half the time of the default, 6, for a tenth more bytes.
        private static final int LEVEL = 4;

        Packer(OutputStream out) throws IOException {
            super(out, BUFFER);
            def.setLevel(LEVEL);
        }
    }
}
