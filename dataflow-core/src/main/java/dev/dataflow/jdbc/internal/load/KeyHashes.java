package dev.dataflow.jdbc.internal.load;

import java.util.Arrays;

/** The keys of some rows, known by their hashes: two that differ may be taken for the same, but never the reverse. */
public final class KeyHashes {
    private static final long SCATTER = 0x9E3779B97F4A7C15L;

    private long[] hashes;
    private int count;
    private boolean rising = true;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private boolean repeated;

    /** A hash table, filled only when it is needed: keys that rise, as most do, are told apart without it. */
    private long[] slots = {};

    KeyHashes(int most) {
        hashes = new long[most];
    }

    /** Among the codes of two batches, some would have the same {@link String#hashCode}. */
    public static long of(String text) {
        long hash = 0;
        for (int i = 0; i < text.length(); i++) {
            hash = hash * 1_000_003 + text.charAt(i);
        }
        return hash;
    }

    void add(long hash) {
        if (count == hashes.length) {
            hashes = Arrays.copyOf(hashes, 2 * count + 16);
        }
        hashes[count++] = hash;
        rising &= hash > greatest;
        least = Math.min(least, hash);
        greatest = Math.max(greatest, hash);
    }

    private synchronized void fillTable() {
        if (slots.length == 0) {
            slots = new long[4 * Integer.highestOneBit(Math.max(1, count))];
            for (int i = 0; i < count; i++) {
                int slot = slotOf(hashes[i]);
                repeated |= slots[slot] != 0;
                slots[slot] = mark(hashes[i]);
            }
        }
    }

    /** Never 0, which is a free slot. */
    private static long mark(long hash) {
        return hash * SCATTER | 1;
    }

    private int slotOf(long hash) {
        long mark = mark(hash);
        int slot = (int) (mark >>> 40) & (slots.length - 1);
        while (slots[slot] != 0 && slots[slot] != mark) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    boolean areDistinct() {
        if (!rising) {
            fillTable();
        }
        return !repeated;
    }

    boolean areApartFrom(KeyHashes others) {
        if (least > others.greatest || greatest < others.least) {
            return true;
        }
        others.fillTable();
        for (int i = 0; i < count; i++) {
            if (others.slots[others.slotOf(hashes[i])] != 0) {
                return false;
            }
        }
        return true;
    }

    public long least() {
        return least;
    }

    public long greatest() {
        return greatest;
    }
}
