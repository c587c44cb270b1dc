package dev.dataflow.csv.internal;

import dev.dataflow.Partition;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.FileSlice;
import dev.dataflow.file.internal.Gzip;
import dev.dataflow.file.internal.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.input.BOMInputStream;

/** Cuts one CSV file between records, into ranges of about the same size. */
public final class CsvSplitter {

    private CsvSplitter() {}

    public static List<Partition> of(FileSource source, ReadOptions options, int count) throws IOException {
        Partition.checkCount(count);
        FileSource.Listing listing = source.list();
        String format = options.format();
        List<FileSlice.Lines> ranges = source instanceof LocalFiles
                        && (format == null || CsvFormat.NAMES.contains(format.toLowerCase(Locale.ROOT)))
                        && listing.parts().size() == 1
                        && listing.fingerprint() != null
                        && !Gzip.hasEnding(listing.parts().get(0).name(), ".gz")
                ? cut(listing.parts().get(0), options, count)
                : List.of();
        if (ranges.size() < 2) {
            return FileSlice.byFile(source.name(), listing, count);
        }
        // Taken after the walk, so that it also shows a change during it.
        String fingerprint = FileSlice.fingerprintOf(source.name(), listing);
        return ranges.stream()
                .map(lines -> new FileSlice(fingerprint, 0, 1, lines)
                        .labelled("lines " + lines.from() + " to "
                                + (lines.to() == Long.MAX_VALUE ? "the end" : lines.to() - 1)))
                .toList();
    }

    private static List<FileSlice.Lines> cut(FileSource.Part file, ReadOptions options, int count) throws IOException {
        CsvCells head;
        try (InputStream in = file.opener().open()) {
            head = CsvCells.open(file.name(), in, options, List.of(), CsvCells.Notifier.SILENT);
        }
        if (!spellsAsAscii(head.charset(), "\r\n\t " + head.syntax.characters())) {
            return List.of();
        }
        long size = Files.size(Path.of(file.name()));
        List<FileSlice.Lines> ranges = new ArrayList<>();
        try (BOMInputStream in =
                BOMInputStream.builder().setInputStream(file.opener().open()).get()) {
            CsvRecordScanner records = new CsvRecordScanner(
                    in, in.hasBOM() ? in.getBOM().length() : 0, head.syntax, options.trim(), head.titleLines);
            long offset = 0;
            long line = 1;
            for (int left = count; left > 1 && records.advanceTo(offset + (size - offset) / left); left--) {
                ranges.add(new FileSlice.Lines(offset, line, records.line(), head.code()));
                offset = records.offset();
                line = records.line();
            }
            ranges.add(new FileSlice.Lines(offset, line, Long.MAX_VALUE, head.code()));
        }
        return ranges;
    }

    /** Whether each of these characters is its ASCII byte, and that byte is never part of another character. */
    private static boolean spellsAsAscii(Charset charset, String characters) {
        boolean selfContained = charset.equals(StandardCharsets.UTF_8)
                || (charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1);
        return selfContained
                && StandardCharsets.US_ASCII.newEncoder().canEncode(characters)
                && Arrays.equals(characters.getBytes(charset), characters.getBytes(StandardCharsets.US_ASCII));
    }
}
