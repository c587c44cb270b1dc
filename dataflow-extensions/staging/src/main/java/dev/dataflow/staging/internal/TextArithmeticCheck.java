package dev.dataflow.staging.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses SQL that computes with text such as {@code 1,5}, which SQLite would take for 1 without a word. */
final class TextArithmeticCheck {
    private static final Pattern UNDERSTOOD =
            Pattern.compile("\\s*[-+]?\\d*\\.?\\d*(?:[eE][-+]?\\d+)?\\h*\\p{Sc}?\\s*");

    private TextArithmeticCheck() {}

    /** Call it before the script runs. */
    static void check(SqlScript script, StagingCatalog catalog, StagingDatabase database, RunContext context) {
        List<String> tables = catalog.tables().stream().filter(script::names).toList();
        for (String table : tables) {
            for (StagedColumn column : catalog.of(table)) {
                boolean computed = script.statements().stream().anyMatch(each -> each.computesWith(column.name));
                String misread = computed ? misread(database, table, column.name) : null;
                if (misread == null) {
                    continue;
                }
                String text = ("Staged table '%s', column '%s' holds the text %s, which SQLite takes for another number"
                                + " where SQL casts it or computes with it. Stage records with a numeric component, or"
                                + " rewrite the text with replace().")
                        .formatted(table, column.name, Values.quote(misread));
                long namesakes = tables.stream()
                        .flatMap(each -> catalog.of(each).stream())
                        .filter(each -> each.name.equalsIgnoreCase(column.name))
                        .count();
                // The words alone do not show whose column is meant, or whether the script mends the text first.
                if (namesakes == 1 && !script.names("replace") && !script.names("delete")) {
                    throw new DataflowException(text);
                }
                context.notice("staged arithmetic:" + table + "." + column.name, text);
            }
        }
    }

    private static @Nullable String misread(StagingDatabase database, String table, String column) {
        String sql = "SELECT %1$s FROM %2$s WHERE typeof(%1$s) = 'text' AND %1$s GLOB '*[^0-9.]*'"
                .formatted(SqlScript.quote(column), SqlScript.quote(table));
        try {
            return database.find(
                            sql,
                            text -> Values.isNumber(text)
                                    && !UNDERSTOOD.matcher(text).matches())
                    .orElse(null);
        } catch (SQLException e) {
            // Earlier SQL has dropped or renamed it. Any other fault will meet the script too.
            return null;
        }
    }
}
