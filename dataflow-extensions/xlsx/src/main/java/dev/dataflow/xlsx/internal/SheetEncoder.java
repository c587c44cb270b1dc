package dev.dataflow.xlsx.internal;

import dev.dataflow.Row;
import dev.dataflow.file.ColumnOrder;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes rows into a sheet, under the given header or the first row's. */
final class SheetEncoder implements RowEncoder {
    private final OutputStream out;
    private final WriteOptions options;
    private @Nullable Started started;

    private record Started(ColumnOrder columns, SheetOutput sheet) {}

    SheetEncoder(OutputStream out, WriteOptions options) {
        this.out = out;
        this.options = options;
    }

    @Override
    public void add(Row row) throws IOException {
        Started current = start(row.header().names());
        int[] order = current.columns.order(row);
        @Nullable Object[] values = new Object[order.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.get(order[i]);
        }
        current.sheet.write(values);
    }

    @Override
    public void end(List<String> knownColumns) throws IOException {
        start(knownColumns).sheet.finish();
    }

    private Started start(List<String> found) throws IOException {
        if (started == null) {
            List<String> names = Objects.requireNonNullElse(options.headers(), found);
            started = new Started(new ColumnOrder(names), new SheetOutput(out, names, options));
            if (options.writeHeaders()) {
                started.sheet.write(names.toArray());
            }
        }
        return started;
    }
}
