package dev.dataflow.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Guarantee;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncCrashTest {
    @AutoClose
    private final TestDatabase shop = TestDatabase.create(TestDatabase.Kind.SQLITE);

    @TempDir
    Path folder;

    private Path inbox;

    private void reset() throws IOException {
        shop.execute(
                "CREATE TABLE IF NOT EXISTS goods (id INTEGER PRIMARY KEY, sku TEXT UNIQUE, price INT CHECK (price > 0))",
                "DELETE FROM goods",
                "INSERT INTO goods (sku, price) VALUES ('a', 1), ('b', 2), ('c', 3)");
        inbox = Files.createTempDirectory(folder, "inbox");
        Files.writeString(inbox.resolve("1.csv"), "sku,price\na,5\nb,cheap\nd,4\ne,-1\n");
        Files.writeString(inbox.resolve("2.csv"), "sku,price\nf,6\n");
    }

    private TestJob job(boolean syncs) {
        return TestJob.building(job -> DataflowBuilder.from(
                        DropFolder.at(inbox).quietFor(Duration.ZERO).read())
                .writer(
                        syncs
                                ? Jdbc.sync(shop, "goods", "sku")
                                : Jdbc.upsert(shop, "goods", "sku").atomic())
                .build());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAtomicLoadFromAFolderSurvivesEveryCrash(boolean sharesTheDatabase) throws Exception {
        CrashReport report = CrashCheck.verify(
                sharesTheDatabase ? job(false).on(shop) : job(false),
                this::reset,
                () -> shop.query("SELECT sku, price FROM goods ORDER BY sku"));

        assertThat(report.guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(report.leftToAPerson()).isEmpty();
    }

    @Test
    void soDoesASyncWhichNeverGoesOnToTheNextFile() throws Exception {
        CrashReport report = CrashCheck.verify(
                job(true).on(shop), this::reset, () -> shop.query("SELECT sku, price FROM goods ORDER BY sku"));

        assertThat(report.leftToAPerson()).isEmpty();
        assertThat(inbox.resolve("2.csv")).exists();
    }

    @Test
    void aJobThatIsNotHeldFailsTheTestThatExpectsIt() throws Exception {
        reset();

        assertThatThrownBy(job(true)::runUntilHeld)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("No guard held");
    }
}
