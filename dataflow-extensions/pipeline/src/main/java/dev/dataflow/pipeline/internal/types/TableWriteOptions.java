package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.jdbc.ReplacingWriter;
import dev.dataflow.job.Inline;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/**
 * How a table is written. Each component is an option of {@code import} and, in snake case, a key of the {@code jdbc} handler.
 *
 * @param mode by default an upsert if there is a key, and else an insert
 */
public record TableWriteOptions(
        @Default("") List<String> key,
        @Default("") List<String> update,
        @Default("{}") Map<String, String> columns,
        @Default("") List<String> ignore,
        @Default("false") boolean create,
        Optional<Mode> mode,
        Optional<ZoneId> zone,
        @Inline SupplyOptions supply,
        @Inline ChangeSetOptions changes) {
    public enum Mode {
        INSERT,
        UPSERT,
        INSERT_IGNORE,
        REPLACE
    }

    public Mode effectiveMode() {
        return mode.orElse(key.isEmpty() ? Mode.INSERT : Mode.UPSERT);
    }

    /** Reports each option that does not go with the others, by the names that lead to it and with a message. */
    public void check(BiConsumer<List<String>, String> problem) {
        Mode chosen = effectiveMode();
        String senseless = "'%s' means nothing in the mode " + chosen.name().toLowerCase(Locale.ROOT)
                + ". Remove it, or " + (mode.isPresent() ? "set 'mode' to upsert." : "give the 'key' of an upsert.");
        if (!key.isEmpty() && (chosen == Mode.INSERT || chosen == Mode.REPLACE)) {
            problem.accept(List.of("key"), senseless.formatted("key"));
        }
        if (!update.isEmpty() && chosen != Mode.UPSERT) {
            problem.accept(List.of("update"), senseless.formatted("update"));
        }
        if (create && chosen == Mode.REPLACE) {
            problem.accept(List.of("create"), senseless.formatted("create"));
        }
        if (chosen == Mode.REPLACE) {
            supply.given()
                    .forEach(option -> problem.accept(
                            List.of(option),
                            "The mode replace takes no '%s'. Remove it, or set 'mode' to upsert.".formatted(option)));
        }
        supply.check(List.of(), problem);
        changes.check(this, problem);
    }

    /** Reports it if the options do not go with guards that are given beside them. */
    public void checkGuarded(Consumer<String> problem) {
        if (effectiveMode() == Mode.REPLACE || !changes.atomic().orElse(true)) {
            problem.accept("A guard needs an atomic insert, upsert or sync. Remove it, or remove '%s'."
                    .formatted(effectiveMode() == Mode.REPLACE ? "mode" : "atomic"));
        }
    }

    /**
     * @param uniqueKeys see {@link JdbcWriter#withUniqueKeys}
     * @param guards beside those of the options
     */
    public Writer<Object> writer(
            DataSource database, String table, boolean uniqueKeys, List<Guard> guards, JobContext job) {
        UnaryOperator<JdbcWriter> configured =
                plain -> changes.addTo(supply.addTo(configured(plain, uniqueKeys), database, job), guards, job);
        return switch (effectiveMode()) {
            case INSERT -> configured.apply(Jdbc.insert(database, table));
            case UPSERT ->
                configured.apply(Jdbc.upsert(database, table, array(key)).updating(array(update)));
            case INSERT_IGNORE -> configured.apply(Jdbc.insertIgnore(database, table, array(key)));
            case REPLACE -> {
                ReplacingWriter replacing =
                        Jdbc.replace(database, table).columns(columns).ignoring(array(ignore));
                replacing = changes.allowEmpty() ? replacing.allowingEmpty() : replacing;
                yield zone.map(replacing::inZone).orElse(replacing);
            }
        };
    }

    private JdbcWriter configured(JdbcWriter plain, boolean uniqueKeys) {
        JdbcWriter writer = plain.columns(columns).ignoring(array(ignore));
        if (create) {
            writer = writer.creatingTable();
        }
        if (uniqueKeys) {
            writer = writer.withUniqueKeys();
        }
        return zone.map(writer::inZone).orElse(writer);
    }

    static String[] array(List<String> names) {
        return names.toArray(String[]::new);
    }
}
