package dev.dataflow.launch.internal;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * Where the application's own printing and logging go during a command: to standard error, so that standard output holds
 * the result alone, and without control characters, because log lines quote data.
 */
final class LogStream extends FilterOutputStream {
    /** In UTF-8 the control characters U+0080 to U+009F are this byte and then 0x80 to 0x9F. */
    private static final int C1_LEAD = 0xC2;

    private static final byte[] ERASE_REST_OF_LINE = {0x1B, '[', 'K'};

    private final boolean overBar;
    private int previous;

    /** @param overBar whether a line may be written over a progress bar, whose end would otherwise remain */
    LogStream(OutputStream target, boolean overBar) {
        super(target);
        this.overBar = overBar;
    }

    static void takeOverStandardStreams(boolean overBar) {
        PrintStream stream = new PrintStream(
                new LogStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.err)), overBar),
                true,
                StandardCharsets.UTF_8);
        System.setOut(stream);
        System.setErr(stream);
    }

    @Override
    public void write(int value) throws IOException {
        int unsigned = value & 0xFF;
        if (overBar && unsigned == '\n') {
            out.write(ERASE_REST_OF_LINE);
        }
        if (previous == C1_LEAD && unsigned < 0xA0) {
            // The lead byte is already out; this makes the pair an inverted question mark.
            out.write(0xBF);
        } else if (unsigned == '\n' || unsigned == '\t' || (unsigned >= ' ' && unsigned != 0x7F)) {
            out.write(unsigned);
        } else if (unsigned != '\r') {
            out.write('?');
        }
        previous = unsigned;
    }
}
