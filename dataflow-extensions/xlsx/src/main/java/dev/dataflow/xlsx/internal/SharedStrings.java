package dev.dataflow.xlsx.internal;

import dev.dataflow.value.RecordLimit;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A workbook's table of texts. The first ones, among which the often repeated are, stay in memory; the rest go to disk. */
final class SharedStrings implements Closeable {
    private static final long MEMORY_BYTES = 8 << 20;
    private static final int BYTES_PER_STRING = 48;

    private final List<String> first = new ArrayList<>();
    private final BitSet tooLong = new BitSet();
    private long memory;
    private @Nullable SpillFile texts;
    private @Nullable SpillFile offsets;
    private long spilled;
    private long spilledBytes;

    void add(String given) throws IOException {
        boolean fits = given.length() <= RecordLimit.CHARACTERS;
        if (!fits) {
            tooLong.set(Math.toIntExact(first.size() + spilled));
        }
        String text = fits ? given : "";
        memory += BYTES_PER_STRING + 2L * text.length();
        if (memory <= MEMORY_BYTES) {
            first.add(text);
            return;
        }
        if (texts == null || offsets == null) {
            texts = new SpillFile();
            offsets = new SpillFile();
            offsets.out().writeLong(0);
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        texts.out().write(bytes);
        spilledBytes += bytes.length;
        offsets.out().writeLong(spilledBytes);
        spilled++;
    }

    /** Null for a text beyond the limit, which is refused only where a row uses it. */
    @Nullable
    String get(int index) throws IOException {
        if (index < 0 || index >= first.size() + spilled) {
            throw new IOException("a cell refers to the text " + index + ", which is missing");
        }
        if (tooLong.get(index)) {
            return null;
        }
        if (index < first.size()) {
            return first.get(index);
        }
        ByteBuffer bounds =
                Objects.requireNonNull(offsets).read((long) (index - first.size()) * Long.BYTES, 2 * Long.BYTES);
        long from = bounds.getLong();
        int length = (int) (bounds.getLong() - from);
        ByteBuffer bytes = Objects.requireNonNull(texts).read(from, length);
        return new String(bytes.array(), bytes.arrayOffset() + bytes.position(), length, StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(texts, offsets);
    }
}
