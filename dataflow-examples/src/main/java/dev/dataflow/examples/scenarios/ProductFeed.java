package dev.dataflow.examples.scenarios;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Title;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.jdbc.Jdbc;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Loads a supplier's German list into a table with generated ids and a foreign key. */
@Profile("scenarios")
@Component
class ProductFeed implements DataflowType<ProductFeed.Options> {
    record Options(Path from, long supplier) {}

    record Line(
            @Title("Art.-Nr.") @NotBlank String sku,
            @Title("Bezeichnung") @NotBlank String name,

            @Title({"Preis (netto)", "Nettopreis"}) @NotNull @Positive
            BigDecimal netPrice,

            @Title("Gültig ab") Instant validFrom,
            @Title("Warengruppe") String category) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        ReadOptions german = ReadOptions.defaults()
                .withEncoding("windows-1252")
                .withLocale("de-DE")
                .withZone("Europe/Berlin");
        return DataflowBuilder.from(Csv.read(options.from(), Line.class, german))
                .writer(Jdbc.upsert(job.dataSource(), "articles", "sku")
                        .lookingUp("category_id", "category", "code")
                        .setting("supplier_id", options.supplier())
                        .touching("updated_at"))
                .build();
    }
}
