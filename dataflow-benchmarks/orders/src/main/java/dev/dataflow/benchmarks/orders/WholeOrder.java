package dev.dataflow.benchmarks.orders;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** An order with its lines. */
public record WholeOrder(String orderNo, String customer, LocalDate orderedOn, List<Line> lines) {
    public record Line(int lineNo, String sku, int quantity, BigDecimal price) {}

    public static WholeOrder of(List<FlatLine> lines) {
        FlatLine first = lines.get(0);
        return new WholeOrder(
                first.orderNo(),
                first.customer(),
                first.orderedOn(),
                lines.stream()
                        .map(line -> new Line(line.lineNo(), line.sku(), line.quantity(), line.price()))
                        .toList());
    }
}
