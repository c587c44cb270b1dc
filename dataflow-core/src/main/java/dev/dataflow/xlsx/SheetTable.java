package dev.dataflow.xlsx;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.Cells;
import dev.dataflow.file.internal.Rows;
import dev.dataflow.file.internal.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook as the rows under its header. */
final class SheetTable implements Rows {
    private static final int SHEETS_LOOKED_AT = 10;
    private static final int ROWS_LOOKED_AT = 100;

    private final ZipFile zip;
    private final SharedStrings strings;
    private final SheetRows cells;
    private final Table table;
    private @Nullable Row unusable;

    private SheetTable(ZipFile zip, SharedStrings strings, SheetRows cells, Table table) {
        this.zip = zip;
        this.strings = strings;
        this.cells = cells;
        this.table = table;
    }

    static Rows open(String file, InputStream content, ReadOptions options, List<String> expected, RunContext context)
            throws IOException {
        ZipFile zip = copy(file, content);
        SharedStrings strings = new SharedStrings();
        try {
            Book book = new Book(file, zip);
            String sheet = book.choose(options.sheet());
            book.readStrings(strings);
            List<NumberStyle> styles = book.readStyles();
            if (options.sheet() == null && book.sheetNames().size() > 1) {
                refuseCoverSheet(file, book, sheet, strings);
                context.job().log().info("{}: reading the sheet '{}' of {}.", file, sheet, book.sheetNames());
            }
            SheetRows cells = new SheetRows(file, book.openSheet(sheet), strings, styles, book.countsFrom1904());
            Table table = new Table(file, cells, options, expected, /* ragged= */ true, context);
            return new SheetTable(zip, strings, cells, table);
        } catch (IOException | XMLStreamException | RuntimeException e) {
            IOUtils.closeQuietly(zip, strings);
            throw Part.explain(file, e);
        }
    }

    /** A first sheet that holds only lines of text, before one that holds a table, is hardly the one that is meant. */
    private static void refuseCoverSheet(String file, Book book, String first, SharedStrings strings)
            throws IOException, XMLStreamException {
        if (hasTable(file, book, first, strings)) {
            return;
        }
        for (String other : book.sheetNames().stream().limit(SHEETS_LOOKED_AT).toList()) {
            if (hasTable(file, book, other, strings)) {
                throw new DataflowException(
                        ("%s: the first sheet, '%s', has at most one column, but '%s' has a table. Set"
                                        + " the option sheet to the one that is meant.")
                                .formatted(file, first, other));
            }
        }
    }

    private static boolean hasTable(String file, Book book, String sheet, SharedStrings strings)
            throws IOException, XMLStreamException {
        try (Part part = book.openSheet(sheet)) {
            SheetRows rows = new SheetRows(file, part, strings, List.of(), false);
            for (Cells row = rows.next(); row != null && row.line() <= ROWS_LOOKED_AT; row = rows.next()) {
                if (Arrays.stream(row.values()).filter(Objects::nonNull).count() > 1) {
                    return true;
                }
            }
            return false;
        }
    }

    /** A workbook's parts cannot be read in the order in which they are stored, and a source is only a stream. */
    private static ZipFile copy(String file, InputStream content) throws IOException {
        Path copy = Files.createTempFile("dataflow-", ".xlsx");
        try {
            try (OutputStream out = Files.newOutputStream(copy)) {
                content.transferTo(out);
            }
            return new ZipFile(copy.toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE);
        } catch (ZipException e) {
            throw new DataflowException(
                    file + " is no XLSX workbook: it is cut short, has a password, or is in another format such as XLS."
                            + " Save it again as an Excel workbook (.xlsx) without a password.",
                    e);
        } finally {
            // Where an open file cannot be deleted, closing the archive does it.
            FileUtils.deleteQuietly(copy.toFile());
        }
    }

    @Override
    public @Nullable Header header() {
        return table.header();
    }

    @Override
    public @Nullable Row next() throws IOException {
        unusable = null;
        Row row = table.next();
        String fault = row == null ? null : cells.takeFault(table.line());
        if (fault != null) {
            unusable = row;
            throw new RejectedItemException(fault);
        }
        return row;
    }

    @Override
    public Row malformed() {
        return unusable != null ? unusable : table.malformed();
    }

    @Override
    public long line() {
        return table.line();
    }

    @Override
    public int size() {
        return table.size();
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(zip, strings);
    }
}
