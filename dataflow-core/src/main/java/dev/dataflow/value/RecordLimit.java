package dev.dataflow.value;

/** How long one record of a source may be, in characters. */
public final class RecordLimit {
    private static final int STATED = 16 << 20;

    /** Bytes of heap for each character: the parser, the row and the writer each hold it, and their buffers grow. */
    private static final int HEAP_FOR_EACH = 14;

    /** Less than the stated limit in a small heap, so that the reader refuses what would run out of memory later. */
    public static final int CHARACTERS =
            (int) Math.min(STATED, Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH);

    private RecordLimit() {}

    /** The limit as a message names it, with the way to raise it if there is one. */
    public static String describe() {
        return CHARACTERS == STATED
                ? "16 MiB"
                : "%d MiB in this heap (raise it with -Xmx256m to allow 16 MiB)".formatted(CHARACTERS >> 20);
    }
}
