package dev.dataflow.csv.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.file.ColumnOrder;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.Format;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.TextFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the header and the rows of one CSV file. */
@SuppressWarnings("NullAway.Init") // The buffer is made once the columns are known.
final class CsvEncoder implements RowEncoder {
    private final Format.Output output;
    private final WriteOptions options;
    private final TextFormat format;
    private final CsvDialect dialect;
    private final List<String> existingHeader;
    private CsvRecordBuffer records;
    private @Nullable ColumnOrder columns;

    CsvEncoder(Format.Output output) throws IOException {
        this.output = output;
        this.options = output.options();
        this.format = options.textFormat();
        FileSource.Part file = output.existing();
        ExistingCsv existing = file == null ? null : ExistingCsv.read(file, options);
        this.dialect = existing == null ? CsvDialect.of(output.name(), options) : existing.dialect();
        this.existingHeader = existing != null && options.writeHeaders() ? existing.header() : List.of();
        if (options.headers() != null) {
            start(options.headers());
        }
    }

    private ColumnOrder start(List<String> names) throws IOException {
        ColumnOrder chosen = new ColumnOrder(existingHeader.isEmpty() ? names : existingHeader);
        String mismatch = chosen.mismatch(names);
        if (!mismatch.isEmpty()) {
            throw new DataflowException("Cannot append to %s, whose columns are %s: this run %s. Write to another file."
                    .formatted(output.name(), existingHeader, mismatch));
        }
        columns = chosen;
        records = new CsvRecordBuffer(dialect, options, format, chosen.names());
        if (!options.append()) {
            output.stream().write(beginning());
        }
        return chosen;
    }

    /** What stands before the first row of a new file. */
    private byte[] beginning() throws IOException {
        ByteArrayOutputStream beginning = new ByteArrayOutputStream();
        if (dialect.bom()) {
            beginning.write("\ufeff".getBytes(dialect.charset()));
        }
        if (columns != null && !columns.names().isEmpty() && options.writeHeaders()) {
            try {
                records.addHeader();
            } catch (RejectedItemException e) {
                throw new DataflowException("Cannot write the header of " + output.name() + ". " + e.getMessage(), e);
            }
            records.drainTo(beginning);
        }
        return beginning.toByteArray();
    }

    @Override
    public void add(Row row) throws IOException {
        int[] order = (columns == null ? start(row.header().names()) : columns).order(row);
        records.add(row, order);
        if (records.isFull()) {
            records.drainTo(output.stream());
        }
    }

    @Override
    public void end(List<String> knownColumns) throws IOException {
        if (columns == null) {
            start(knownColumns.isEmpty() ? existingHeader : knownColumns);
        }
        records.drainTo(output.stream());
    }

    @Override
    public Map<String, String> notices() {
        return format.notices();
    }

    /** Looks at the file again, since another job may have begun it or added to it while this one ran. */
    @Override
    public byte[] beforeAppended(FileSource.@Nullable Part file) throws IOException {
        if (file == null) {
            return beginning();
        }
        ExistingCsv now = ExistingCsv.read(file, options);
        List<String> names = Objects.requireNonNull(columns).names();
        boolean headed = !now.header().isEmpty() && options.writeHeaders() && !names.isEmpty();
        if (headed && !(now.header().equals(names) && now.dialect().delimiter() == dialect.delimiter())) {
            throw new DataflowException(
                    "Cannot append to %s: its header became %s while this job ran. Run the job again."
                            .formatted(output.name(), now.header()));
        }
        ByteArrayOutputStream between = new ByteArrayOutputStream();
        if (ExistingCsv.endsInOpenLine(file, dialect)) {
            between.write(dialect.lineEnd().getBytes(dialect.charset()));
        }
        if (now.header().isEmpty()) {
            between.write(beginning());
        }
        return between.toByteArray();
    }
}
