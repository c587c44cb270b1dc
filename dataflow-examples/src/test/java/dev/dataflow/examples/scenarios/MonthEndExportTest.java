package dev.dataflow.examples.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.examples.scenarios.MonthEndExport.Invoice;
import dev.dataflow.examples.scenarios.MonthEndExport.Line;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.xlsx.Xlsx;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonthEndExportTest {
    private static final BigDecimal AMOUNT = new BigDecimal("19.95");

    /** Zurich's March begins an hour ahead of UTC, and ends two ahead. */
    @ParameterizedTest
    @CsvSource({"SQLITE,timestamp", "POSTGRES,timestamptz", "MARIADB,timestamp"})
    void theMonthIsThatOfTheZoneAcrossAClockChange(TestDatabase.Kind kind, String timestamp, @TempDir Path folder)
            throws IOException {
        try (Shop shop = new Shop(kind)) {
            shop.database.execute(
                    "CREATE TABLE invoices (number varchar(9) PRIMARY KEY, customer text, issued_at %s, amount numeric(9, 2))"
                            .formatted(timestamp));
            DataflowBuilder.from(List.of(
                            new Invoice("001", "Early", Instant.parse("2024-02-29T22:59:59Z"), AMOUNT),
                            new Invoice("002", "Zoë, Inc.", Instant.parse("2024-02-29T23:00:00Z"), AMOUNT),
                            new Invoice("003", "=Last", Instant.parse("2024-03-31T21:59:59Z"), AMOUNT),
                            new Invoice("004", "Late", Instant.parse("2024-03-31T22:00:00Z"), AMOUNT)))
                    .writer(Jdbc.insert(shop.database, "invoices"))
                    .run();
            JobRequest export = JobRequest.of("month-end-export", PlainJson.write(Map.of("folder", folder.toString())));

            Job march =
                    shop.jobs.execute(export.withSlot(ZonedDateTime.parse("2024-04-01T00:30+02:00[Europe/Zurich]")));

            assertThat(march.error()).isNull();
            assertThat(march.outputs()).hasSize(2);
            assertThat(folder.resolve("invoices-2024-03.csv"))
                    .usingCharset("UTF-8")
                    .hasContent("""
                    Number,Customer,Issued,Amount
                    002,"Zoë, Inc.",2024-03-01T00:00:00,19.95
                    003,'=Last,2024-03-31T23:59:59,19.95
                    """);
            List<Line> sheet = new ArrayList<>();
            DataflowBuilder.from(Xlsx.read(folder.resolve("invoices-2024-03.xlsx"), Line.class))
                    .writer(sheet::add)
                    .run();
            assertThat(sheet)
                    .containsExactly(
                            new Line("002", "Zoë, Inc.", LocalDateTime.parse("2024-03-01T00:00:00"), AMOUNT),
                            new Line("003", "=Last", LocalDateTime.parse("2024-03-31T23:59:59"), AMOUNT));

            shop.jobs.execute(export.withSlot(ZonedDateTime.parse("2024-01-01T00:30+01:00[Europe/Zurich]")));
            assertThat(folder.resolve("invoices-2023-12.csv")).hasContent("Number,Customer,Issued,Amount");
        }
    }
}
