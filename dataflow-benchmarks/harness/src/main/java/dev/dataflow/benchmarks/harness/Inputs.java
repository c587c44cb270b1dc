package dev.dataflow.benchmarks.harness;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Generated files, kept between runs, and the digests that results must have. */
final class Inputs {
    private record Sized(Data data, long rows) {}

    private final Path folder;
    private final Map<Sized, Digest> digests = new HashMap<>();

    Inputs(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
    }

    Path file(Data data, InputKind format, long rows) throws IOException {
        // Named by its first rows, so that a changed generator does not find an old file.
        Path file = folder.resolve("%s-%d-%s%s"
                .formatted(data.shape().name(), rows, digest(data, 1_000).hash(), format.ending()));
        if (Files.notExists(file)) {
            Path draft = Files.createTempFile(folder, "draft", null);
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
                format.write(data.shape(), data.rows(rows), out);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }

    Digest digest(Data data, long rows) {
        return digests.computeIfAbsent(new Sized(data, rows), key -> data.digest(rows));
    }

    /** Cuts a CSV file in two, each with the header. */
    static List<String> halves(String csv, long rows) throws IOException {
        List<String> halves = List.of(csv + ".1", csv + ".2");
        if (Files.notExists(Path.of(halves.get(1)))) {
            try (CsvReader<CsvRecord> whole = CsvReader.builder().ofCsvRecord(Path.of(csv))) {
                Iterator<CsvRecord> records = whole.iterator();
                List<String> header = records.next().getFields();
                for (String half : halves) {
                    Path draft = Files.createTempFile(Path.of(csv).getParent(), "draft", null);
                    try (CsvWriter out =
                            CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(draft)) {
                        out.writeRecord(header);
                        for (long i = 0; i < (rows + 1) / 2 && records.hasNext(); i++) {
                            out.writeRecord(records.next().getFields());
                        }
                    }
                    Files.move(draft, Path.of(half), StandardCopyOption.ATOMIC_MOVE);
                }
            }
        }
        return halves;
    }
}
