package dev.dataflow.value;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.internal.ColumnZone;
import dev.dataflow.value.internal.DateSpelling;
import dev.dataflow.value.internal.DecimalMarkEvidence;
import dev.dataflow.value.internal.NumberSpelling;
import dev.dataflow.value.internal.NumberText;
import dev.dataflow.value.internal.SourceColumn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Remembers how a job's files spell numbers and dates, for text that reaches a writer without its file's header: a step
 * has set it, or put it into a new row, a map or a record. Such text may be the file's or the step's own, so {@code 1.234}
 * has no safe reading once a file has shown decimal commas.
 *
 * <p>Only a reader of text calls this class.
 */
public final class JobSpellings {

    private static volatile Header lastRestored = Header.of();

    private JobSpellings() {}

    /** A reader of text calls this with each file's header, before it hands on a row of that file. */
    public static void note(Header header, RunContext context) {
        Header.TextSource source = header.textSource().orElse(null);
        if (source == null) {
            return;
        }
        ColumnZone.note(source, context);
        SourceColumn any = SourceColumn.of(SourceColumn.ANY, source, context, null);
        if (context.settled(NumberSpelling.COMMAS_SEEN).isEmpty() && showsCommas(source, any)) {
            context.settle(NumberSpelling.COMMAS_SEEN, () -> true);
        }
        if (source.locale() != null || source.dateFormat() != null) {
            DateSpelling.of(any);
        }
    }

    /** A reader of text passes a replayed row through this, to have it read by the spelling that the job has kept. */
    public static Row restored(Row stored) {
        // Rows that share a header share what is prepared for it.
        Header header = lastRestored;
        if (!header.equals(stored.header())) {
            header = Header.of(stored.header().names())
                    .withTextSource(new Header.TextSource(List.of(), null, null, null));
            lastRestored = header;
        }
        return Objects.requireNonNull(header.rowOf(stored.given().toMap()));
    }

    /** Whether a column's dates have the day or the month first; empty if nothing says. Only for comparing. */
    public static Optional<String> dateOrder(String column, Header.TextSource source) {
        try {
            DateSpelling.Order order =
                    DateSpelling.of(SourceColumn.of(column, source, null, null)).order();
            return order == DateSpelling.Order.UNKNOWN ? Optional.empty() : Optional.of(order.name());
        } catch (DataflowException ambiguous) {
            return Optional.empty();
        }
    }

    /** Notes that dates of sources with different orders have been thrown together, so that none holds for them. */
    public static void noteMixedOrders(RunContext context) {
        DateSpelling.of(SourceColumn.of(SourceColumn.ANY, null, context, null));
        context.settle(SourceColumn.spellingOf("mixed-date", SourceColumn.ANY), () -> DateSpelling.UNSHOWN);
    }

    /** The same for the local times of sources with different zones. */
    public static void noteMixedZones(RunContext context) {
        ColumnZone.noteMixed(context);
    }

    /** Notes a source whose times are in UTC by convention, so that a job's zone casts no doubt on them. */
    public static void noteUtcByConvention(RunContext context) {
        ColumnZone.noteUtcByConvention(context);
    }

    private static boolean showsCommas(Header.TextSource source, SourceColumn any) {
        if (source.locale() != null) {
            return NumberSpelling.of(source.locale()) == NumberSpelling.COMMA;
        }
        return hasDigitAfterComma(source.firstRows()) && DecimalMarkEvidence.ofSource(any).commas > 0;
    }

    /** Most files have none, and are spared the parsing of their first rows. */
    private static boolean hasDigitAfterComma(List<Row> rows) {
        for (Row row : rows) {
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) instanceof String text) {
                    int after = text.lastIndexOf(',') + 1;
                    if (after > 0 && after < text.length() && NumberText.isDigit(text.charAt(after))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
