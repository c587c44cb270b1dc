package dev.dataflow.xlsx.internal;

import dev.dataflow.RejectedItemException;
import dev.dataflow.file.CellGrid;
import dev.dataflow.file.Format;
import dev.dataflow.value.RecordLimit;
import java.io.IOException;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet, as typed cells. */
final class SheetRows implements CellGrid {

    private static final int MAX_GAP = 1 << 20;
    private static final int MAX_NUMBER_LENGTH = 1_000;
    private static final String NO_RESULT = "has a formula with no result. Open and save the workbook";
    private static final String TOTAL =
            "adds up the cells above it, so its row looks like a total. Remove the row, set the option footerLines if it is the last, or replay it if it is data";

    private final String source;
    private final XmlPart part;
    private final SharedStrings strings;
    private final List<NumberStyle> styles;
    private final boolean from1904;
    private final boolean exact;
    private final SheetSurvey survey;
    private final FormulaCheck formulas;
    private final @Nullable MergeFiller filler;
    private final @Nullable Object[] cells = new Object[MAX_COLUMNS];

    /** Of the row being parsed, by column. */
    private final NavigableMap<Integer, String> cellFaults = new TreeMap<>();

    private final NavigableMap<Long, String> rowFaults = new TreeMap<>();
    private long number;
    private long delivered;
    private @Nullable Line waiting;

    SheetRows(Format.Input input, WorkbookIndex book, XmlPart part, SharedStrings strings, SheetSurvey survey)
            throws IOException, XMLStreamException {
        this.source = input.name();
        this.part = part;
        this.strings = strings;
        this.styles = book.readStyles();
        this.from1904 = book.countsFrom1904();
        this.exact = book.isExport();
        this.survey = survey;
        this.formulas = new FormulaCheck(survey);
        this.filler = input.options().fillMerged() ? new MergeFiller(survey.merged()) : null;
        part.locateBy(this::place);
    }

    private String place() {
        return source + ", row " + number;
    }

    /** Rows that were never touched are not in the file; they are given as blank ones. */
    @Override
    public @Nullable Line next() {
        try {
            Line row = waiting != null ? waiting : stored();
            waiting = row != null && row.number() > ++delivered ? row : null;
            return waiting != null ? new Line(new Object[0], delivered, 0, true) : row;
        } catch (IOException | XMLStreamException | RuntimeException e) {
            throw XmlPart.explain(source, e);
        } catch (OutOfMemoryError e) {
            throw XmlPart.tooLong(place());
        }
    }

    @Override
    public long mergedUntil(long line, int column) {
        try {
            CellRange area = survey.merged().find(line, column);
            return area != null && area.left() == column ? area.bottom() : line;
        } catch (IOException | XMLStreamException e) {
            throw XmlPart.explain(source, e);
        }
    }

    /** Why the row cannot be used, if one of its cells has no usable value. Earlier rows are forgotten. */
    @Nullable
    String faultOf(long row) {
        if (rowFaults.isEmpty()) {
            return null;
        }
        rowFaults.headMap(row).clear();
        return rowFaults.get(row);
    }

    @Nullable
    String firstTrustedZero() {
        return formulas.firstTrustedZero();
    }

    /** Leaves the list of merged cells, which follows the rows, unread. */
    private @Nullable Line stored() throws IOException, XMLStreamException {
        for (String name = part.next(); name != null; name = part.next()) {
            if (name.equals("mergeCells") && number > 0) {
                break;
            }
            if (name.equals("row") && part.depth() == 3) {
                return row();
            }
        }
        return null;
    }

    private Line row() throws IOException, XMLStreamException {
        String stated = part.attribute("r");
        number = stated == null || stated.isEmpty() ? number + 1 : Long.parseLong(stated);
        if (number <= delivered || number - delivered > MAX_GAP) {
            throw new IOException("row %d follows row %d".formatted(number, delivered));
        }
        boolean blank = true;
        int column = -1;
        int width = 0;
        int size = 0;
        int depth = part.depth();
        for (String name = part.nextInside(depth); name != null; name = part.nextInside(depth)) {
            if (!name.equals("c")) {
                continue;
            }
            String reference = part.attribute("r");
            column = reference == null || reference.isEmpty() ? column + 1 : CellRange.columnOf(reference);
            if (column < 0 || column >= MAX_COLUMNS) {
                throw new IOException("row %d has a cell outside the %d columns".formatted(number, MAX_COLUMNS));
            }
            Object value = cell(column);
            if (value != null) {
                cells[column] = value;
                blank &= value instanceof String spaces && spaces.isBlank();
                width = Math.max(width, column + 1);
                size += value instanceof String text ? text.length() + 1 : Long.BYTES;
            }
            if (size > RecordLimit.CHARACTERS) {
                throw XmlPart.tooLong(place());
            }
        }
        // Where every column is merged, the lower rows are no records of their own.
        if (filler != null && !blank) {
            width = Math.max(width, filler.fill(number, cells, cellFaults));
        }
        if (!cellFaults.isEmpty()) {
            rowFaults.put(number, cellFaults.firstEntry().getValue());
            cellFaults.clear();
        }
        Line row = new Line(Arrays.copyOf(cells, width), number, size, blank);
        Arrays.fill(cells, 0, width, null);
        return row;
    }

    private @Nullable Object cell(int column) throws IOException, XMLStreamException {
        String type = part.attribute("t");
        String style = part.attribute("s");
        String stored = null;
        String formula = null;
        String inline = null;
        CellRange array = null;
        int depth = part.depth();
        for (String name = part.nextInside(depth); name != null; name = part.nextInside(depth)) {
            switch (name) {
                case "v" -> stored = part.text();
                case "f" -> {
                    array = "array".equals(part.attribute("t")) ? CellRange.parse(part.attribute("ref")) : null;
                    formula = part.text();
                }
                case "is" -> inline = part.richText();
                default -> {}
            }
        }
        if (inline != null) {
            return inline;
        }
        if (stored == null || (stored.isEmpty() && !"str".equals(type))) {
            return formula == null ? null : unusable(column, "=" + formula, NO_RESULT);
        }
        if (SheetSurvey.isZero(stored)
                && !"s".equals(type)
                && !"b".equals(type)
                && formulas.isStandIn(number, column, formula != null, array)) {
            return unusable(column, formula == null ? "=" : "=" + formula, NO_RESULT);
        }
        try {
            Object value = typed(type == null || type.isEmpty() ? "n" : type, style, stored);
            return formula != null && FormulaCheck.isTotal(formula, number, column)
                    ? unusable(column, value, TOTAL)
                    : value;
        } catch (RejectedItemException e) {
            return unusable(column, stored, String.valueOf(e.getMessage()));
        } catch (NumberFormatException | DateTimeParseException e) {
            return unusable(column, stored, "is marked as a number or a date, but holds none");
        }
    }

    private NumberStyle style(@Nullable String stated) {
        int index = XmlPart.index(stated);
        return index >= 0 && index < styles.size() ? styles.get(index) : NumberStyle.PLAIN;
    }

    private Object typed(String type, @Nullable String style, String stored) throws IOException {
        return switch (type) {
            case "s" -> {
                String text = strings.get(Integer.parseInt(stored.strip()));
                if (text == null) {
                    throw XmlPart.tooLong(place());
                }
                yield text;
            }
            case "b" -> stored.equals("1") || stored.equals("true");
            case "d" -> IsoCell.value(stored, style(style));
            case "n" -> {
                if (stored.length() > MAX_NUMBER_LENGTH) {
                    throw new NumberFormatException();
                }
                yield style(style).value(stored.strip(), from1904, exact);
            }
            // A formula's text, or an error such as #N/A, which reads as the sheet shows it.
            default -> CellEscapes.unescape(stored);
        };
    }

    private Object unusable(int column, Object value, String why) {
        cellFaults.put(column, "The cell %s%d %s.".formatted(CellRange.letters(column), number, why));
        return value;
    }
}
