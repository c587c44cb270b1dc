package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.jdbc.Missing;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.Names;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The options with which a table's rows are gathered first, and applied all together.
 *
 * @param missing "delete", or the value of each column that marks a row
 * @param within constants, as for {@code set}
 */
public record ChangeSetOptions(
        Optional<Boolean> atomic,
        Optional<Object> missing,
        @Default("{}") Map<String, Optional<Object>> within,
        Optional<Duration> history,
        @Default("false") boolean allowEmpty,
        @Default("{}") GuardOptions holdIf) {

    /** The names of those that imply {@code atomic}. */
    List<String> given() {
        return Stream.of(
                        missing.isEmpty() ? "" : "missing",
                        within.isEmpty() ? "" : "within",
                        history.isEmpty() ? "" : "history",
                        holdIf.isEmpty() ? "" : "holdIf")
                .filter(name -> !name.isEmpty())
                .toList();
    }

    boolean gathers() {
        return atomic.orElse(false) || !given().isEmpty();
    }

    void check(TableWriteOptions table, BiConsumer<List<String>, String> problem) {
        TableWriteOptions.Mode mode = table.effectiveMode();
        boolean replaces = mode == TableWriteOptions.Mode.REPLACE;
        if (atomic.equals(Optional.of(false)) && (replaces || gathers())) {
            problem.accept(
                    List.of("atomic"),
                    "The other options have all rows applied together, so 'atomic' cannot be false. Remove it.");
        }
        if (replaces) {
            given().forEach(
                            option -> problem.accept(
                                    List.of(option),
                                    "The mode replace keeps no ids, and has no scope, history or guards. For those, give 'key' and 'missing' in place of 'mode'."));
            return;
        }
        if (missing.isPresent()) {
            if (mode != TableWriteOptions.Mode.UPSERT || table.key().isEmpty()) {
                problem.accept(
                        List.of("missing"),
                        "'missing' makes a sync, which finds its rows by a key. Give 'key', and no 'mode' but upsert.");
            }
            marks().ifPresentOrElse(
                            marks -> SupplyOptions.checkConstants(marks, List.of("missing"), problem),
                            () -> problem.accept(
                                    List.of("missing"),
                                    "'missing' is either delete, or the columns that mark a row with their values, as in {\"active\": false}."));
        } else if (allowEmpty) {
            problem.accept(
                    List.of("allowEmpty"),
                    "Only a sync or a replace minds an empty source. Remove this option, or give 'missing'.");
        }
        SupplyOptions.checkConstants(within, List.of("within"), problem);
        Names constants = Names.of(List.copyOf(table.supply().set().keySet()));
        within.keySet().stream()
                .filter(column -> constants.indexOf(column) >= 0)
                .forEach(column -> problem.accept(
                        List.of("within", column), "'within' fills its columns itself. Remove this one from 'set'."));
        holdIf.check(mode == TableWriteOptions.Mode.UPSERT, missing.isPresent(), problem);
    }

    /** The marks, which are none for "delete"; empty if the option says neither. */
    private Optional<Map<String, Optional<Object>>> marks() {
        Object value = missing.orElseThrow();
        if (value instanceof String text) {
            if (text.strip().equalsIgnoreCase("delete")) {
                return Optional.of(Map.of());
            }
            // On a command line, an object is typed as text.
            value = JsonText.tryRead(text, Map.class);
        }
        Map<String, Optional<Object>> marks = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> columns) {
            columns.forEach((column, mark) -> marks.put(column.toString(), Optional.ofNullable(mark)));
        }
        return marks.isEmpty() ? Optional.empty() : Optional.of(marks);
    }

    JdbcWriter addTo(JdbcWriter plain, List<Guard> moreGuards, JobContext job) {
        JdbcWriter writer = atomic.orElse(false) ? plain.atomic() : plain;
        if (missing.isPresent()) {
            Missing how = Missing.delete();
            for (Map.Entry<String, Optional<Object>> mark :
                    marks().orElseThrow().entrySet()) {
                how = how.andSet(mark.getKey(), SupplyOptions.valueOf(mark.getValue(), job));
            }
            writer = writer.whenMissing(how);
        }
        for (Map.Entry<String, Optional<Object>> column : within.entrySet()) {
            writer = writer.within(column.getKey(), SupplyOptions.valueOf(column.getValue(), job));
        }
        for (Guard guard :
                Stream.concat(holdIf.guards().stream(), moreGuards.stream()).toList()) {
            writer = writer.holdingIf(guard);
        }
        writer = history.map(writer::keepingHistory).orElse(writer);
        return allowEmpty ? writer.allowingEmpty() : writer;
    }
}
