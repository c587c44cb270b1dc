package dev.dataflow.examples.scenarios;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.jdbc.Jdbc;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Takes the price list that a supplier uploads each night. */
@Profile("scenarios")
@Component
class SupplierPrices implements DataflowType<SupplierPrices.Options> {
    record Options(
            Path inbox,
            @Default("30s") Duration quiet,
            @Default("1") int minRows) {}

    record Price(String sku, String name, @Nullable BigDecimal netPrice, LocalDate validFrom) {
        Price {
            if (netPrice == null || netPrice.signum() <= 0) {
                throw new IllegalArgumentException("The net price must be above zero.");
            }
        }
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        ReadOptions german = ReadOptions.defaults().withEncoding("windows-1252").withLocale("de-DE");
        Reader<Price> prices =
                DropFolder.at(options.inbox()).quietFor(options.quiet()).read(Price.class, german);
        return DataflowBuilder.from(prices)
                .writer(Jdbc.upsert(job.dataSource(), "supplier_prices", "sku").creatingTable())
                .minItems(options.minRows())
                .build();
    }
}
