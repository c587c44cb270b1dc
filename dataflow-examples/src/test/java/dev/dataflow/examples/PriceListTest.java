package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.RowChange;
import dev.dataflow.RowCounts;
import dev.dataflow.file.FileSource;
import dev.dataflow.test.CrashCheck;
import dev.dataflow.test.CrashReport;
import dev.dataflow.test.HeldRun;
import dev.dataflow.test.TestJob;
import dev.dataflow.test.TestRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The README's class, tested with no application. */
class PriceListTest {
    private static final String NEXT = "{\"from\": \"classpath:next-price-list.csv\"}";

    @TempDir
    Path folder;

    private DataSource database;
    private JdbcTemplate jdbc;

    @BeforeEach
    void createTable() throws SQLException {
        database = new DriverManagerDataSource("jdbc:sqlite:" + folder.resolve("shop.db"));
        jdbc = new JdbcTemplate(database);
        ProductsTable.createIn(database);
    }

    @Test
    void syncsWhatIsInStock() throws Exception {
        TestRun run = TestJob.of(new PriceList()).on(database).run();

        assertThat(run.counts()).isEqualTo(new Counts(12, 0, 11, 1, 0));
        assertThat(jdbc.queryForList("SELECT sku FROM products")).hasSize(11);
        // The figures that the README shows.
        assertThat(TestJob.of(new PriceList(), NEXT).on(database).run().rows()).isEqualTo(new RowCounts(2, 2, 8, 1));
    }

    @Test
    void survivesEveryCrash() throws Exception {
        CrashReport report = CrashCheck.verify(
                TestJob.of(new PriceList(), NEXT).on(database),
                () -> TestJob.of(new PriceList()).on(database).run(),
                () -> jdbc.queryForList("SELECT sku, price, quantity FROM products ORDER BY sku"));

        assertThat(report.guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(report.leftToAPerson()).isEmpty();
    }

    @Test
    void aListWithoutRowsIsHeld() throws Exception {
        TestJob.of(new PriceList()).on(database).run();
        FileSource empty = FileSource.of(Files.writeString(folder.resolve("empty.csv"), "SKU,Name,Price,Quantity\n"));

        HeldRun held = TestJob.of(new PriceList(), new PriceList.Options(empty))
                .on(database)
                .runUntilHeld();

        assertThat(held.reason()).contains("remove 11 of the 11 rows");
        assertThat(held.changes()).extracting(RowChange::kind).containsOnly(RowChange.Kind.REMOVE);
        assertThat(held.approve().rows()).isEqualTo(new RowCounts(0, 0, 0, 11));
    }
}
