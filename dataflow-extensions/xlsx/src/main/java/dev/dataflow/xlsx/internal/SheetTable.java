package dev.dataflow.xlsx.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.CellGrid;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.RowDecoder;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook as the rows under its header. */
final class SheetTable implements RowDecoder {
    private static final int AREAS_NAMED = 10;

    private final String file;
    private final ReadOptions options;
    private final RunContext context;
    private final List<Closeable> resources;
    private final XmlPart part;
    private final SheetRows cells;
    private final CellGrid.Decoder table;
    private @Nullable Row unusable;
    private boolean toldOfZeros;

    private SheetTable(Format.Input input, ZipFile zip, List<Closeable> resources)
            throws IOException, XMLStreamException {
        this.file = input.name();
        this.options = input.options();
        this.context = input.context();
        this.resources = resources;
        WorkbookIndex book = new WorkbookIndex(file, zip);
        String sheet = book.choose(options.sheet());
        SharedStrings strings = new SharedStrings();
        SheetSurvey survey = new SheetSurvey(book, sheet);
        resources.addAll(List.of(strings, survey));
        book.readStrings(strings);
        if (options.sheet() == null) {
            UnreadSheets.check(file, book, sheet, context);
        }
        this.part = book.openSheet(sheet);
        resources.add(0, part::close);
        this.cells = new SheetRows(input, book, part, strings, survey);
        this.table = cells.decoder(input);
    }

    static RowDecoder open(Format.Input input) throws IOException {
        ZipFile zip = copy(input.name(), input.content());
        List<Closeable> resources = new ArrayList<>(List.of(zip));
        try {
            return new SheetTable(input, zip, resources);
        } catch (IOException | XMLStreamException | RuntimeException e) {
            resources.forEach(IOUtils::closeQuietly);
            throw XmlPart.explain(input.name(), e);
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
        if (!toldOfZeros && cells.firstTrustedZero() != null) {
            tellOfZeros();
        }
        if (row == null) {
            readEnd();
            return null;
        }
        String fault = cells.faultOf(table.line());
        if (fault != null) {
            unusable = row;
            throw new RejectedItemException(fault);
        }
        return row;
    }

    private void tellOfZeros() {
        toldOfZeros = true;
        context.notice(
                "zeros of " + file,
                ("%s: the workbook asks to be calculated, but its formulas have results, so a stored 0 such as that in %s"
                                + " was read as one. Open and save the workbook to be sure of them.")
                        .formatted(file, cells.firstTrustedZero()));
    }

    /** Tells of data cells that are merged downwards, and reaches the part's end, where its checksum is compared. */
    private void readEnd() {
        List<String> named = new ArrayList<>();
        long count = 0;
        try {
            for (String name = part.next(); name != null; name = part.next()) {
                CellRange area = name.equals("mergeCell") ? CellRange.parse(part.attribute("ref")) : null;
                boolean spansRows = area != null
                        && area.top() >= table.firstLine()
                        && area.top() < Math.min(area.bottom(), table.line());
                if (spansRows && ++count <= AREAS_NAMED) {
                    named.add(String.valueOf(area));
                }
            }
        } catch (XMLStreamException | RuntimeException e) {
            throw XmlPart.explain(file, e);
        }
        if (count > 0 && !options.fillMerged()) {
            String more = count > AREAS_NAMED ? " and %d more areas".formatted(count - AREAS_NAMED) : "";
            context.notice(
                    "merged cells of " + file,
                    ("%s: the cells %s%s are merged, and only their first row has the value. The option fillMerged gives"
                                    + " it to each row.")
                            .formatted(file, String.join(", ", named), more));
        }
    }

    @Override
    public @Nullable Row malformed() {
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
        IOUtils.close(resources.toArray(Closeable[]::new));
    }
}
