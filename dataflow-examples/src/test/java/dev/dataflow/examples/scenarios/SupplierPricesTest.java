package dev.dataflow.examples.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.Guarantee;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupplierPricesTest {
    private static final String HEAD = "Müller & Söhne: Preisliste\r\n\r\nSKU;Name;Net Price;Valid from;Bemerkung\r\n";
    private static Shop shop;

    @TempDir
    Path inbox;

    @BeforeAll
    static void start() {
        shop = new Shop(TestDatabase.Kind.SQLITE);
    }

    @AfterAll
    static void stop() throws IOException {
        shop.close();
    }

    @BeforeEach
    void forgetPrices() {
        shop.database.execute("DROP TABLE IF EXISTS supplier_prices");
    }

    @Test
    void anUntidyListIsLoadedAndItsCorrectedRejectsAreReplayed(@TempDir Path mail) throws IOException {
        drop("monday.csv", """
                007; Tür ;1.234;01.02.2030;neu\r
                ;;;;\r
                008;Griff;12,50 €;01.02.2030;\r
                009;Schloß;auf Anfrage;01.02.2030;\r
                010;Öl;0;01.02.2030;\r
                """);
        Job monday = night();
        assertThat(monday.counts()).isEqualTo(new Counts(4, 0, 2, 0, 2));
        assertThat(monday.guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(prices()).containsExactly("007 Tür 1234.00 2030-02-01", "008 Griff 12.50 2030-02-01");
        assertThat(inbox.resolve("archive")).isDirectoryContaining("glob:**-monday.csv");

        Path rejects = mail.resolve("rejects.csv");
        shop.jobs.exportRejections(monday.id(), rejects);
        assertThat(rejects).content().contains("Schloß", "is not a number", "must be above zero");
        Files.writeString(rejects, Files.readString(rejects).replaceFirst("auf Anfrage", "2.500"));
        assertThat(shop.jobs.replay(monday.id(), rejects).counts()).isEqualTo(new Counts(2, 0, 1, 0, 1));

        drop("tuesday.csv", "008;Griff;13;02.02.2030;\r\n");
        assertThat(night().status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(prices())
                .containsExactly(
                        "007 Tür 1234.00 2030-02-01", "008 Griff 13.00 2030-02-02", "009 Schloß 2500.00 2030-02-01");
    }

    @Test
    void aMissingOrEmptyListFailsTheJobAndChangesNoPrice() throws IOException {
        drop("monday.csv", "007;Tür;5;01.02.2030;\r\n");
        night();
        assertThat(night().error()).contains("had 0 items, but at least 1");
        drop("wednesday.csv", "");
        assertThat(night().error()).contains("had 0 items, but at least 1");
        assertThat(prices()).containsExactly("007 Tür 5.00 2030-02-01");

        drop("thursday.csv", "007;Tür;6;04.02.2030;\r\n");
        assertThat(night().status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(prices()).containsExactly("007 Tür 6.00 2030-02-04");
        assertThat(inbox.resolve("quarantine")).isDirectoryContaining("glob:**-wednesday.csv");
    }

    @Test
    void aJobThatFailsInTheMiddleOfAFileGoesOnWhenItIsRetried() throws IOException {
        StringBuilder rows = new StringBuilder();
        for (int sku = 1; sku <= 300; sku++) {
            rows.append(sku)
                    .append(sku > 100 && sku <= 200 ? ";Tür;0" : ";Tür;5")
                    .append(";01.02.2030;\r\n");
        }
        for (int sku = 301; sku <= 12_000; sku++) {
            rows.append(sku).append(";Tür;5;01.02.2030;\r\n");
        }
        drop("long.csv", rows.toString());
        Job failed = night();
        assertThat(failed.error()).contains("100 items in a row");
        assertThat(failed.counts().read()).isLessThan(12_000);

        night();
        shop.jobs.retry(failed.id());
        shop.jobs.runPending();
        assertThat(shop.jobs.get(failed.id()).counts()).isEqualTo(new Counts(12_000, 0, 11_900, 0, 100));
        assertThat(shop.database.count("supplier_prices")).isEqualTo(11_900);
        assertThat(inbox.resolve("archive")).isDirectoryContaining("glob:**-long.csv");
    }

    private void drop(String name, String rows) throws IOException {
        Files.writeString(inbox.resolve(name), HEAD + rows, Charset.forName("windows-1252"));
    }

    private Job night() {
        return shop.jobs.execute(
                JobRequest.of("supplier-prices", PlainJson.write(Map.of("inbox", inbox.toString(), "quiet", "0s"))));
    }

    private static List<String> prices() {
        return shop
                .database
                .query("SELECT sku, name, printf('%.2f', netPrice), validFrom FROM supplier_prices ORDER BY sku")
                .stream()
                .map(row -> String.join(" ", row))
                .toList();
    }
}
