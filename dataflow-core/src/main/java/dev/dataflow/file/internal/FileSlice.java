package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Partition;
import dev.dataflow.file.FileSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one partition reads of a source: some of its files, or some lines of its only file.
 *
 * @param fingerprint that of the whole source when it was split
 * @param toPart the first file that is left to the next partition
 */
public record FileSlice(
        String fingerprint,
        int fromPart,
        int toPart,
        @Nullable Lines lines) {

    private static final String KIND = "files";
    private static final int FIELDS = 8;

    /**
     * The records that begin on these lines.
     *
     * @param offset the byte at which the first begins
     * @param to the first line that is left to the next partition
     * @param syntax stands for the rules by which the records were told apart
     */
    public record Lines(long offset, long from, long to, String syntax) {}

    /** A source of which a reader reads only the slice. */
    public record Source(FileSource whole, FileSlice slice) implements FileSource {

        @Override
        public String name() {
            return whole.name();
        }

        @Override
        public Listing list() throws IOException {
            return whole.list();
        }
    }

    /** Deals the files out in order, the same number to each partition as far as that goes. */
    public static List<Partition> byFile(String source, FileSource.Listing listing, int count) {
        Partition.checkCount(count);
        String fingerprint = fingerprintOf(source, listing);
        List<FileSource.Part> files = listing.parts();
        int shares = Math.min(count, files.size());
        List<Partition> partitions = new ArrayList<>();
        for (long share = 0; share < shares; share++) {
            int from = (int) (share * files.size() / shares);
            int to = (int) ((share + 1) * files.size() / shares);
            String label = files.get(from).name() + (to - from > 1 ? " and %d more".formatted(to - from - 1) : "");
            partitions.add(new FileSlice(fingerprint, from, to, null).labelled(label));
        }
        return partitions;
    }

    public static String fingerprintOf(String source, FileSource.Listing listing) {
        Supplier<String> fingerprint = listing.fingerprint();
        if (fingerprint == null) {
            throw new DataflowException(
                    "%s cannot be split, because nothing shows that each partition would find the same bytes. Save it as a file first."
                            .formatted(source));
        }
        return fingerprint.get();
    }

    public Partition labelled(String label) {
        Lines range = lines == null ? new Lines(0, 0, 0, "") : lines;
        return new Partition(
                label,
                KIND + " " + fromPart + " " + toPart + " " + range.offset + " " + range.from + " " + range.to + " "
                        + range.syntax + " " + fingerprint);
    }

    public static FileSlice of(Partition partition) {
        String[] fields = partition.value().split(" ", FIELDS);
        if (fields.length < FIELDS || !fields[0].equals(KIND)) {
            throw new DataflowException(
                    "The partition '%s' is no share of a file. List the partitions with FileSource.partitions or Csv.partitions."
                            .formatted(partition.label()));
        }
        Lines lines =
                new Lines(Long.parseLong(fields[3]), Long.parseLong(fields[4]), Long.parseLong(fields[5]), fields[6]);
        return new FileSlice(
                fields[7], Integer.parseInt(fields[1]), Integer.parseInt(fields[2]), lines.to == 0 ? null : lines);
    }

    public static DataflowException cannotNarrow() {
        return new DataflowException("Only CSV can be read in ranges of lines. Split with FileSource.partitions.");
    }
}
