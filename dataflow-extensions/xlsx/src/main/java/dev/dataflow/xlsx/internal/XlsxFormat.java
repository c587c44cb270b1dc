package dev.dataflow.xlsx.internal;

import dev.dataflow.UsageException;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.RowDecoder;
import dev.dataflow.file.RowEncoder;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.util.List;

/** Excel workbooks as a file format. */
public final class XlsxFormat implements Format {

    @Override
    public List<String> names() {
        return List.of("xlsx");
    }

    @Override
    public boolean isCompressed() {
        return true;
    }

    @Override
    public RowDecoder decoder(Input input) throws IOException {
        return SheetTable.open(input);
    }

    @Override
    public RowEncoder encoder(Output output) {
        return new SheetEncoder(output.stream(), output.options());
    }

    @Override
    public void checkWrite(FileTarget target, WriteOptions options) {
        Format.super.checkWrite(target, options);
        String sheet = options.sheet();
        if (sheet != null && !sheet.matches("(?!')[^\\\\/?*:\\[\\]\\p{Cntrl}]{1,31}(?<!')")) {
            throw new UsageException(
                    ("The option sheet is %s, but the name of a sheet has 1 to 31 characters, none of \\ / ? * : [ ],"
                                    + " and no apostrophe at either end.")
                            .formatted(Values.quote(sheet)));
        }
        // Refuses a pattern that no sheet can show before anything is read.
        SheetDateFormats.of(options.dateFormat());
    }
}
