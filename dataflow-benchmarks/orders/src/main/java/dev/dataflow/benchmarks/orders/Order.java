package dev.dataflow.benchmarks.orders;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of the usual eight columns, with the hand-written mapping that the peers use. */
public record Order(
        long id,
        String customer,
        int quantity,
        BigDecimal price,
        LocalDate orderedOn,
        LocalDateTime updatedAt,
        boolean paid,
        @Nullable String note) {

    public static final List<String> COLUMNS =
            List.of("id", "customer", "quantity", "price", "ordered_on", "updated_at", "paid", "note");

    public static Order parse(List<String> cells) {
        String note = cells.get(7);
        return new Order(
                Long.parseLong(cells.get(0)),
                cells.get(1),
                Integer.parseInt(cells.get(2)),
                new BigDecimal(cells.get(3)),
                LocalDate.parse(cells.get(4)),
                LocalDateTime.parse(cells.get(5)),
                Boolean.parseBoolean(cells.get(6)),
                note.isEmpty() ? null : note);
    }

    public Order withCustomer(String other) {
        return new Order(id, other, quantity, price, orderedOn, updatedAt, paid, note);
    }
}
