package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.JobSpellings;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each column of a query the spelling and the zone of its source. Text that SQL may have made has no file's way
 * with numbers; its dates have the sources' order and zone only where those agree.
 */
record ResultHeader(StagingCatalog catalog, List<Row> firstRows, RunContext context) {

    /** @param staged the columns that are selected as they are stored */
    Header of(Header plain, Map<String, StagedColumn> staged) {
        Header header = catalog.textSource()
                .map(any -> plain.withTextSource(
                        new Header.TextSource(firstRows, any.locale(), any.dateFormat(), any.zone())))
                .orElse(plain);
        for (String name : plain.names()) {
            header = spelled(header, name, staged.get(name));
        }
        return header;
    }

    private Header spelled(Header header, String name, @Nullable StagedColumn column) {
        if (column != null && column.hasOneSpelling()) {
            return asInFile(header, name, column);
        }
        boolean texts = RowSample.holdDates(firstRows, name);
        boolean typed = RowSample.firstValues(firstRows, name)
                .anyMatch(value -> value instanceof LocalDateTime || value instanceof LocalDate);
        if ((!texts && !typed) || catalog.replaying) {
            return header.withoutTextSource(name);
        }
        List<StagedColumn> sources = column != null && !column.isRewritten()
                ? List.of(column)
                : catalog.columns().filter(StagedColumn::holdsDates).toList();
        List<Optional<ZoneId>> zones =
                sources.stream().flatMap(each -> each.zones.stream()).distinct().toList();
        Stream<String> orders = sources.stream().flatMap(each -> each.dateOrders.stream());
        boolean mixedOrders = texts && orders.distinct().count() > 1;
        if (mixedOrders) {
            JobSpellings.noteMixedOrders(context);
        }
        if (zones.size() > 1) {
            JobSpellings.noteMixedZones(context);
        }
        if (mixedOrders || zones.size() > 1 || (!texts && zones.isEmpty())) {
            return header.withoutTextSource(name);
        }
        if (texts) {
            return column == null ? header : asInFile(header, name, column);
        }
        Header.TextSource zoned = new Header.TextSource(
                firstRows, sources.get(0).locale, null, zones.get(0).orElse(null));
        return header.withTextSourceOf(name, Header.of(name).withTextSource(zoned), 0);
    }

    private static Header asInFile(Header header, String name, StagedColumn column) {
        Header origin = column.origin();
        return origin == null ? header : header.withTextSourceOf(name, origin, origin.indexOf(column.name));
    }
}
