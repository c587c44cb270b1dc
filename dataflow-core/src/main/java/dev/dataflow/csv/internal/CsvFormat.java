package dev.dataflow.csv.internal;

import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.RowDecoder;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.table.TableRows;
import java.io.IOException;
import java.util.List;

/** CSV and TSV as a file format. */
public final class CsvFormat implements Format {
    static final List<String> NAMES = List.of("csv", "tsv");

    @Override
    public List<String> names() {
        return NAMES;
    }

    @Override
    public RowDecoder decoder(Input input) throws IOException {
        CsvCells cells = CsvCells.open(
                input.name(), input.content(), input.options(), input.expectedColumns(), input.context()::notice);
        return new TableRows(input, cells, /* sheet= */ false);
    }

    @Override
    public RowEncoder encoder(Output output) throws IOException {
        return new CsvEncoder(output);
    }

    @Override
    public void checkWrite(FileTarget target, WriteOptions options) {
        // Every option can be followed, append too.
    }
}
