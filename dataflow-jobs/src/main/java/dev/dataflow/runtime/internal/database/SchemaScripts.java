package dev.dataflow.runtime.internal.database;

import dev.dataflow.job.Schema;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints the SQL that creates or updates the job store's tables, for {@code dump-schema}. */
record SchemaScripts(StoreDatabase database, Migrations migrations) implements Schema {
    @Override
    public String dump() {
        try (BorrowedConnection session = database.connect()) {
            return dump(session.sql().dialect().name());
        }
    }

    @Override
    public String dump(String dialect) {
        return script(migrations.after(Map.of(), StoreDialect.named(dialect), database.names()));
    }

    @Override
    public String dumpUpdate() {
        try (BorrowedConnection session = database.connect()) {
            return script(migrations.missing(session.sql()));
        }
    }

    private String script(List<SchemaChangelog> changelogs) {
        String schema = Migrations.schemaStatement(database.names())
                .filter(statement -> !changelogs.isEmpty())
                .map(statement -> statement + ";\n\n")
                .orElse("");
        return schema + changelogs.stream().map(SchemaChangelog::script).collect(Collectors.joining("\n"));
    }
}
