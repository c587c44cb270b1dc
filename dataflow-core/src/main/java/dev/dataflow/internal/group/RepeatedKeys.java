package dev.dataflow.internal.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.DataflowException;
import dev.dataflow.internal.engine.Outcome;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds a key that begins two groups, in flat memory. The keys' hashes are dealt into buckets on disk, of which one at a time is
 * sorted. The keys themselves are read back only if two hashes are equal.
 */
final class RepeatedKeys implements AutoCloseable {
    private static final int BUCKETS = 256;
    private static final int BLOCK = 1_024;
    private static final int MAX_SUSPECTS = 10_000;

    private final boolean replay;
    private final ScratchFile log = new ScratchFile();
    private final DataOutputStream entries = new DataOutputStream(log);
    private final ScratchFile blocks = new ScratchFile();
    private final Bucket[] buckets = new Bucket[BUCKETS];
    private final List<String> files = new ArrayList<>();
    private long count;

    private static final class Bucket {
        final List<Long> offsets = new ArrayList<>();
        long[] hashes = {};
        int filled;
    }

    private record Entry(int file, long position, long line) {}

    RepeatedKeys(boolean replay) {
        this.replay = replay;
        Arrays.setAll(buckets, any -> new Bucket());
    }

    void add(Line first) {
        if (files.isEmpty() || !files.get(files.size() - 1).equals(first.file)) {
            files.add(first.file);
        }
        byte[] key = first.text.getBytes(UTF_8);
        long hash = hash(key);
        Bucket bucket = buckets[(int) (hash >>> 56)];
        try {
            entries.writeInt(key.length);
            entries.write(key);
            entries.writeInt(files.size() - 1);
            entries.writeLong(first.outcome.position);
            entries.writeLong(first.outcome.line);
            if (bucket.filled == BLOCK) {
                ByteBuffer block = ByteBuffer.allocate(BLOCK * Long.BYTES);
                block.asLongBuffer().put(bucket.hashes);
                bucket.offsets.add(blocks.size());
                blocks.write(block.array());
                bucket.filled = 0;
            }
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
        if (bucket.filled == bucket.hashes.length) {
            bucket.hashes = Arrays.copyOf(bucket.hashes, Math.max(4, 2 * bucket.filled));
        }
        bucket.hashes[bucket.filled++] = hash;
        count++;
    }

    /** Each byte reaches all 64 bits, so that similar keys spread evenly. */
    private static long hash(byte[] key) {
        long hash = key.length;
        for (byte next : key) {
            hash = (hash ^ (hash >>> 32) ^ next) * 0x9E3779B97F4A7C15L + 1;
        }
        return hash;
    }

    /** Fails if a key was added twice, and else forgets them all. */
    void check() {
        try {
            Set<Long> suspects = new HashSet<>();
            for (Bucket bucket : buckets) {
                long[] hashes = sorted(bucket);
                for (int i = 1; i < hashes.length && suspects.size() < MAX_SUSPECTS; i++) {
                    if (hashes[i] == hashes[i - 1]) {
                        suspects.add(hashes[i]);
                    }
                }
            }
            if (!suspects.isEmpty()) {
                compare(suspects);
            }
            close();
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
    }

    private long[] sorted(Bucket bucket) throws IOException {
        LongBuffer all = LongBuffer.allocate(bucket.offsets.size() * BLOCK + bucket.filled);
        for (long offset : bucket.offsets) {
            all.put(ByteBuffer.wrap(blocks.from(offset).readNBytes(BLOCK * Long.BYTES))
                    .asLongBuffer());
        }
        long[] hashes = all.put(bucket.hashes, 0, bucket.filled).array();
        Arrays.sort(hashes);
        return hashes;
    }

    private void compare(Set<Long> suspects) throws IOException {
        Map<String, Entry> seen = new HashMap<>();
        DataInputStream in = new DataInputStream(new BufferedInputStream(log.from(0)));
        for (long i = 0; i < count; i++) {
            byte[] key = in.readNBytes(in.readInt());
            Entry entry = new Entry(in.readInt(), in.readLong(), in.readLong());
            Entry earlier = suspects.contains(hash(key)) ? seen.putIfAbsent(new String(key, UTF_8), entry) : null;
            if (earlier != null) {
                throw repeated(new String(key, UTF_8), earlier, entry);
            }
        }
    }

    private DataflowException repeated(String key, Entry first, Entry again) {
        String mend = replay
                ? "Correct one of the keys, or leave one of the groups out of the replay."
                : first.file != again.file
                        ? "Put all lines of a key into one file, next to each other."
                        : files.get(first.file).isEmpty() ? "Sort the source by the key." : "Sort the file by the key.";
        return new DataflowException(
                "The key %s begins a group at %s and comes again at %s. A group's lines must be neighbours. %s"
                        .formatted(KeyText.shown(key), place(first), place(again), mend));
    }

    private String place(Entry entry) {
        String file = files.get(entry.file);
        return Outcome.place(entry.position, entry.line) + (file.isEmpty() ? "" : " of " + file);
    }

    @Override
    public void close() throws IOException {
        Arrays.setAll(buckets, any -> new Bucket());
        files.clear();
        count = 0;
        try (log) {
            blocks.close();
        }
    }
}
