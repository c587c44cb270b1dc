package dev.dataflow.xlsx;

import dev.dataflow.RejectedItemException;
import dev.dataflow.file.internal.Cells;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet, as typed cells. */
final class SheetRows implements Cells.Source {
    private static final int MAX_COLUMNS = Cells.MAX_COLUMNS;
    private static final int MAX_GAP = 1 << 20;
    private static final int LETTERS = 26;
    private static final int MAX_NUMBER_LENGTH = 1_000;

    private final String source;
    private final Part part;
    private final SharedStrings strings;
    private final List<NumberStyle> styles;
    private final boolean from1904;
    private final @Nullable Object[] cells = new Object[MAX_COLUMNS];
    private final Map<Long, String> faults = new HashMap<>();
    private long number;
    private long delivered;
    private @Nullable Cells waiting;

    SheetRows(String source, Part part, SharedStrings strings, List<NumberStyle> styles, boolean from1904) {
        this.source = source;
        this.part = part;
        this.strings = strings;
        this.styles = styles;
        this.from1904 = from1904;
    }

    /** Rows that were never touched are not in the file; they are given as blank ones. */
    @Override
    public @Nullable Cells next() {
        try {
            Cells row = waiting != null ? waiting : stored();
            waiting = row != null && row.line() > ++delivered ? row : null;
            return waiting != null ? new Cells(new Object[0], delivered, 0, true) : row;
        } catch (IOException | XMLStreamException | RuntimeException e) {
            throw Part.explain(source, e);
        }
    }

    /** Why the row cannot be used, if one of its cells has no usable value. */
    @Nullable
    String takeFault(long row) {
        return faults.isEmpty() ? null : faults.remove(row);
    }

    private @Nullable Cells stored() throws IOException, XMLStreamException {
        for (String name = part.next(); name != null; name = part.next()) {
            if (name.equals("row") && part.depth() == 3) {
                return row();
            }
        }
        return null;
    }

    private Cells row() throws IOException, XMLStreamException {
        String stated = part.attribute("r");
        number = stated == null ? number + 1 : Long.parseLong(stated);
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
            column = reference == null ? column + 1 : columnOf(reference);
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
            if (size > Part.MAX_RECORD_BYTES) {
                throw Part.tooLong(source + ", row " + number);
            }
        }
        Cells row = new Cells(Arrays.copyOf(cells, width), number, size, blank);
        Arrays.fill(cells, 0, width, null);
        return row;
    }

    private @Nullable Object cell(int column) throws IOException, XMLStreamException {
        String type = part.attribute("t");
        String style = part.attribute("s");
        String stored = null;
        String formula = null;
        String inline = null;
        int depth = part.depth();
        for (String name = part.nextInside(depth); name != null; name = part.nextInside(depth)) {
            switch (name) {
                case "v" -> stored = part.text();
                case "f" -> formula = part.text();
                case "is" -> inline = part.richText();
                default -> {}
            }
        }
        if (inline != null) {
            return inline;
        }
        if (stored == null || (stored.isEmpty() && !"str".equals(type))) {
            return formula == null
                    ? null
                    : unusable(column, "=" + formula, "has a formula with no result. Open and save the workbook");
        }
        try {
            return typed(type == null ? "n" : type, style, stored);
        } catch (RejectedItemException e) {
            return unusable(column, stored, String.valueOf(e.getMessage()));
        } catch (NumberFormatException | DateTimeParseException e) {
            return unusable(column, stored, "is marked as a number or a date, but holds none");
        }
    }

    private Object typed(String type, @Nullable String style, String stored) throws IOException {
        return switch (type) {
            case "s" -> strings.get(Integer.parseInt(stored.strip()));
            case "b" -> stored.equals("1") || stored.equals("true");
            case "d" -> isoDate(stored);
            case "n" -> {
                if (stored.length() > MAX_NUMBER_LENGTH) {
                    throw new NumberFormatException();
                }
                int index = style == null ? 0 : Integer.parseInt(style);
                NumberStyle format = index >= 0 && index < styles.size() ? styles.get(index) : NumberStyle.PLAIN;
                yield format.value(stored.strip(), from1904);
            }
            // A formula's text, or an error such as #N/A, which reads as the sheet shows it.
            default -> CellText.unescape(stored);
        };
    }

    /** Any other ISO form stays text, which converts to a date or time like that of a CSV file. */
    private static Object isoDate(String stored) {
        if (stored.matches("[\\d-]{10}")) {
            return LocalDate.parse(stored);
        }
        return stored.matches("[\\d-]{10}T[\\d:.]+") ? LocalDateTime.parse(stored) : stored;
    }

    private String unusable(int column, String stored, String why) {
        faults.put(number, "The cell %s%d %s.".formatted(letters(column), number, why));
        return stored;
    }

    private static int columnOf(String reference) {
        int column = 0;
        for (int i = 0; i < reference.length() && reference.charAt(i) >= 'A' && column <= MAX_COLUMNS; i++) {
            column = column * LETTERS + Character.toUpperCase(reference.charAt(i)) - 'A' + 1;
        }
        return column - 1;
    }

    private static String letters(int column) {
        return (column < LETTERS ? "" : letters(column / LETTERS - 1)) + (char) ('A' + column % LETTERS);
    }
}
