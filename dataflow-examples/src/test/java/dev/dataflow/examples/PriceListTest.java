package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.test.CrashCheck;
import dev.dataflow.test.CrashReport;
import dev.dataflow.test.TestJob;
import dev.dataflow.test.TestRun;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The README's class, tested with no application. */
class PriceListTest {
    @Test
    void importsWhatIsInStock(@TempDir Path folder) throws Exception {
        DataSource database = new DriverManagerDataSource("jdbc:sqlite:" + folder.resolve("shop.db"));

        TestRun run = TestJob.of(new PriceList()).on(database).run();

        assertThat(run.counts()).isEqualTo(new Counts(12, 0, 11, 1, 0));
        assertThat(new JdbcTemplate(database).queryForList("SELECT sku FROM products"))
                .hasSize(11);
    }

    @Test
    void survivesEveryCrash(@TempDir Path folder) throws Exception {
        DataSource database = new DriverManagerDataSource("jdbc:sqlite:" + folder.resolve("shop.db"));
        JdbcTemplate jdbc = new JdbcTemplate(database);

        CrashReport report = CrashCheck.verify(
                TestJob.of(new PriceList()).on(database),
                () -> jdbc.execute("DROP TABLE IF EXISTS products"),
                () -> jdbc.queryForList("SELECT * FROM products ORDER BY sku"));

        assertThat(report.guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(report.leftToAPerson()).isEmpty();
    }
}
