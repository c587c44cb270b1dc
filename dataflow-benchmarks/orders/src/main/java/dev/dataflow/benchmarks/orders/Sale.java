package dev.dataflow.benchmarks.orders;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of the application table, without what the database generates. */
public record Sale(
        String reference,
        long customerId,
        int quantity,
        String product,
        BigDecimal price,
        LocalDate soldOn,
        @Nullable String note) {
    public static Sale parse(List<String> cells) {
        String note = cells.get(6);
        return new Sale(
                cells.get(0),
                Long.parseLong(cells.get(1)),
                Integer.parseInt(cells.get(2)),
                cells.get(3),
                new BigDecimal(cells.get(4)),
                LocalDate.parse(cells.get(5)),
                note.isEmpty() ? null : note);
    }
}
