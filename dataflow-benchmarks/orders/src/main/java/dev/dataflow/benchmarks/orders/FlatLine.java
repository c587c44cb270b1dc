package dev.dataflow.benchmarks.orders;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** A line of a flat file of orders, which repeats its order's columns. */
public record FlatLine(
        String orderNo, String customer, LocalDate orderedOn, int lineNo, String sku, int quantity, BigDecimal price) {
    public static FlatLine parse(List<String> cells) {
        return new FlatLine(
                cells.get(0),
                cells.get(1),
                LocalDate.parse(cells.get(2)),
                Integer.parseInt(cells.get(3)),
                cells.get(4),
                Integer.parseInt(cells.get(5)),
                new BigDecimal(cells.get(6)));
    }
}
