package dev.dataflow.xlsx.internal;

import static java.time.temporal.ChronoField.INSTANT_SECONDS;
import static java.time.temporal.ChronoField.MILLI_OF_DAY;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Objects;
import java.util.zip.Deflater;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Writes a workbook of one sheet, row by row. A value that a cell cannot hold exactly as a number or date is text. */
final class SheetOutput {
    static final String APPLICATION = "Dataflow";

    private static final int MAX_TEXT = 32_767;
    private static final int MAX_EXPONENT = 300;
    private static final long MAX_WHOLE = 999_999_999_999_999L;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int CELLS_BETWEEN_FLUSHES = 16_384;
    private static final int WIDE_ENOUGH_FOR_A_TIMESTAMP = 23;

    private final Workbook workbook;
    private final Worksheet sheet;
    private final List<String> columns;
    private final String listSeparator;
    private final SheetDateFormats dates;
    private final @Nullable ZoneId zone;

    /** For each column, the format of its latest cells and the row where they began: styling one cell at a time is slow. */
    private final @Nullable String[] formats;

    private final int[] formatFrom;
    private int rows;
    private long pending;

    private record Formatted(double days, String format) {}

    SheetOutput(OutputStream out, List<String> columns, WriteOptions options) {
        if (columns.size() > Worksheet.MAX_COLS) {
            throw new DataflowException("A sheet holds %d columns, but the rows have %d. Write fewer."
                    .formatted(Worksheet.MAX_COLS, columns.size()));
        }
        this.workbook = new Workbook(out, APPLICATION, null);
        this.workbook.setCompressionLevel(Deflater.BEST_SPEED);
        this.sheet = workbook.newWorksheet(Objects.requireNonNullElse(options.sheet(), "Sheet1"));
        this.columns = columns;
        this.listSeparator = options.listSeparator();
        this.dates = SheetDateFormats.of(options.dateFormat());
        this.zone = options.zone() == null ? null : ZoneId.of(options.zone());
        this.formats = new String[columns.size()];
        this.formatFrom = new int[columns.size()];
    }

    /** @throws RejectedItemException if a value does not fit in a cell; nothing of the row is then written */
    void write(@Nullable Object[] values) throws IOException {
        @Nullable Object[] cells = new Object[values.length];
        for (int i = 0; i < cells.length; i++) {
            Object value = values[i];
            cells[i] = value == null ? null : cell(value, i);
        }
        if (rows == Worksheet.MAX_ROWS) {
            throw new DataflowException("A sheet holds %d rows, and there are more. Write fewer, or write CSV."
                    .formatted(Worksheet.MAX_ROWS));
        }
        // From the right, so that the library sizes the row once.
        for (int column = cells.length - 1; column >= 0; column--) {
            Object cell = cells[column];
            if (cell != null) {
                put(column, cell);
            }
        }
        rows++;
        pending += cells.length;
        if (pending >= CELLS_BETWEEN_FLUSHES) {
            endFormats();
            sheet.flush();
            pending = 0;
        }
    }

    private void put(int column, Object cell) {
        String format = cell instanceof Formatted formatted ? formatted.format : null;
        if (!Objects.equals(format, formats[column])) {
            endFormat(column);
            formats[column] = format;
        }
        if (cell instanceof String text) {
            pending += text.length() / 64;
            // Inline, because shared strings would all stay in memory. Only a rich text's outer spaces are kept.
            if (text.length() == text.trim().length() && text.indexOf('\n') < 0) {
                sheet.inlineString(rows, column, text);
            } else {
                sheet.inlineString(
                        rows, column, RichText.builder().run(text).end().build());
            }
        } else if (cell instanceof Boolean flag) {
            sheet.value(rows, column, flag);
        } else {
            sheet.value(rows, column, cell instanceof Formatted formatted ? (Number) formatted.days : (Number) cell);
        }
    }

    private Object cell(Object value, int column) {
        Object held = value instanceof String ? null : exactly(value);
        if (held != null) {
            return held;
        }
        String text = Values.text(value, listSeparator);
        if (text.length() > MAX_TEXT) {
            throw new RejectedItemException(
                    "Column '%s' has %d characters, but a cell holds %d. Shorten it, or write CSV."
                            .formatted(columns.get(column), text.length(), MAX_TEXT));
        }
        return CellEscapes.escape(text);
    }

    private @Nullable Object exactly(Object value) {
        if (value instanceof Boolean || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return value;
        } else if (value instanceof Long whole) {
            return whole >= -MAX_WHOLE && whole <= MAX_WHOLE ? whole : null;
        } else if (value instanceof BigDecimal number) {
            boolean fits = number.precision() <= NumberStyle.EXACT_DIGITS
                    || number.stripTrailingZeros().precision() <= NumberStyle.EXACT_DIGITS;
            return fits && Math.abs((long) number.precision() - number.scale()) < MAX_EXPONENT ? number : null;
        } else if (value instanceof BigInteger whole) {
            return exactly(new BigDecimal(whole));
        } else if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            boolean fits =
                    Math.abs(number) >= Double.MIN_NORMAL ? Double.isFinite(number) : Double.compare(number, 0) == 0;
            return fits ? new BigDecimal(value.toString()) : null;
        } else if (value instanceof LocalDate date) {
            return moment(date.atStartOfDay(), dates.date());
        } else if (value instanceof LocalDateTime moment) {
            return moment(moment, moment.get(NANO_OF_SECOND) == 0 ? dates.dateTime() : dates.withMillis());
        } else if (value instanceof LocalTime time && time.get(NANO_OF_SECOND) % NANOS_PER_MILLI == 0) {
            double days = (double) time.get(MILLI_OF_DAY) / NumberStyle.MILLIS_PER_DAY;
            return new Formatted(days, time.get(NANO_OF_SECOND) == 0 ? "hh:mm:ss" : "hh:mm:ss.000");
        } else if (value instanceof Duration span) {
            return elapsed(span);
        } else if (zone != null && value instanceof Temporal time && time.isSupported(INSTANT_SECONDS)) {
            return inZone(Instant.from(time), zone);
        }
        return null;
    }

    /** Excel shows a negative time as ####. */
    private static @Nullable Formatted elapsed(Duration span) {
        int nanos = span.toNanosPart();
        if (span.isNegative() || span.toDays() >= NumberStyle.DAYS_UNTIL_YEAR_10000 || nanos % NANOS_PER_MILLI != 0) {
            return null;
        }
        double days = (double) span.toMillis() / NumberStyle.MILLIS_PER_DAY;
        return new Formatted(days, nanos == 0 ? "[hh]:mm:ss" : "[hh]:mm:ss.000");
    }

    /** The second pass through an hour that the clocks repeat keeps its offset, or it would be read as the first. */
    private @Nullable Object inZone(Instant instant, ZoneId target) {
        ZonedDateTime time;
        try {
            time = instant.atZone(target);
        } catch (DateTimeException infinite) {
            return null;
        }
        Object cell = time.equals(time.withEarlierOffsetAtOverlap()) ? exactly(time.toLocalDateTime()) : null;
        return cell != null ? cell : Values.text(time.toOffsetDateTime());
    }

    private static @Nullable Formatted moment(LocalDateTime moment, String format) {
        long day = ChronoUnit.DAYS.between(NumberStyle.EPOCH.toLocalDate(), moment.toLocalDate());
        if (day < NumberStyle.FIRST_REGULAR_DAY
                || day >= NumberStyle.DAYS_UNTIL_YEAR_10000
                || moment.get(NANO_OF_SECOND) % NANOS_PER_MILLI != 0) {
            return null;
        }
        long millis = moment.get(MILLI_OF_DAY);
        return new Formatted((double) day + (double) millis / NumberStyle.MILLIS_PER_DAY, format);
    }

    private void endFormat(int column) {
        String format = formats[column];
        if (format != null && formatFrom[column] < rows) {
            sheet.range(formatFrom[column], column, rows - 1, column)
                    .style()
                    .format(format)
                    .set();
            // A date in too narrow a column shows as ####.
            sheet.width(column, WIDE_ENOUGH_FOR_A_TIMESTAMP);
        }
        formatFrom[column] = rows;
    }

    private void endFormats() {
        for (int column = 0; column < formats.length; column++) {
            endFormat(column);
        }
    }

    void finish() throws IOException {
        endFormats();
        workbook.finish();
    }
}
