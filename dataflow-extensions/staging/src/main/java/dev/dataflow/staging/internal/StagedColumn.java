package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.value.JobSpellings;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a staged table, with what its source knew and SQLite does not keep: types, spelling, and gaps. A query's column leads back here by
 * its declared type, which SQLite reports through aliases, views and subqueries.
 */
final class StagedColumn {
    final String name;
    final StagedType kind;

    /** Whether any row has lacked it, and whether any has held null. */
    boolean gaps;

    boolean nulls;

    /** The zones that its sources were given, and the orders of day and month that they show. */
    final Set<Optional<ZoneId>> zones = new HashSet<>();

    final Set<String> dateOrders = new HashSet<>();

    /** A locale that one of its sources was given. */
    @Nullable
    Locale locale;

    private final int id;
    private Header.@Nullable TextSource lastSource;
    private boolean dateTexts;
    private boolean rewritten;
    private @Nullable Header origin;
    private boolean foreignText;

    StagedColumn(String name, int id) {
        this.name = name;
        this.id = id;
        this.kind = new StagedType(name);
    }

    String declaredType() {
        return kind.affinity() + "_" + id;
    }

    /**
     * Notes a header whose rows fill the column.
     *
     * @param input the header that their reader made them from, such as a record's; null for the rows of a step
     */
    @SuppressWarnings("ReferenceEquality")
    void filledFrom(Header header, @Nullable Header input) {
        Header.TextSource source = sourceIn(header);
        if (source != null && source != lastSource) {
            lastSource = source;
            noteOptions(source);
            if (RowSample.holdDates(source.firstRows(), name)) {
                dateTexts = true;
                JobSpellings.dateOrder(name, source).ifPresent(dateOrders::add);
            }
        } else if (source == null && input != null) {
            noteOptions(input.textSource().orElse(null));
        }
        if (source == null) {
            foreignText = true;
        } else if (origin == null) {
            origin = header;
        } else {
            Header.TextSource first = Objects.requireNonNull(sourceIn(origin));
            foreignText |= first != source
                    && (source.locale() == null || !source.locale().equals(first.locale()));
        }
    }

    private void noteOptions(Header.@Nullable TextSource source) {
        zones.add(Optional.ofNullable(source == null ? null : source.zone()));
        locale = source == null || source.locale() == null ? locale : source.locale();
    }

    /** Null for a column that a step has added to a file's. */
    private Header.@Nullable TextSource sourceIn(Header header) {
        return header.textSource(header.indexOf(name))
                .filter(source -> source.firstRows().stream()
                        .limit(1)
                        .map(Row::header)
                        .allMatch(first -> first.indexOf(name) >= 0))
                .orElse(null);
    }

    /** Notes that SQL may have put values of its own into it. */
    void rewritten() {
        foreignText = true;
        rewritten = true;
        nulls = true;
    }

    /** Whether it may hold values of other columns. */
    boolean isRewritten() {
        return rewritten || zones.isEmpty();
    }

    boolean holdsDates() {
        return dateTexts || kind.isLocalTime();
    }

    /** The header of the file that its text came from. */
    @Nullable
    Header origin() {
        return origin;
    }

    /** Whether all of its text is spelled as that file's is. */
    boolean hasOneSpelling() {
        return origin != null && !foreignText;
    }
}
