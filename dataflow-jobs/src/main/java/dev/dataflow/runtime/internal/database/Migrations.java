package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.job.Schema;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.SchemaPart;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks or updates the job store's schema. Liquibase, which is slow to load, runs only if a SELECT finds it behind. */
public record Migrations(List<SchemaPart> parts) {
    private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);

    public Migrations {
        parts = List.copyOf(parts);
    }

    /** Refuses a schema that is behind. One that is ahead is accepted, as during a rolling deploy. */
    public void validate(StoreDatabase database) {
        try (BorrowedConnection session = database.connect()) {
            StoreSql sql = session.sql();
            List<SchemaChangelog> missing = missing(sql);
            if (!missing.isEmpty()) {
                SchemaChangelog first = missing.get(0);
                throw new DataflowException(
                        ("The tables %s* are missing or out of date (%s needs version %d), and dataflow.schema.mode is"
                                        + " validate. Apply the output of dump-schema --update, or set the mode to update.")
                                .formatted(sql.names().of(""), first.part().name(), first.version()));
            }
            sql.dialect().prepare(sql);
        }
    }

    /** Creates or updates the tables. Any number of processes may do so at once. */
    public void update(StoreDatabase database) {
        try (BorrowedConnection session = database.connect()) {
            StoreSql sql = session.sql();
            sql.dialect().prepare(sql);
            if (!missing(sql).isEmpty()) {
                // A file lock keeps out other processes, but not other threads.
                synchronized (Migrations.class) {
                    updateUnderLock(database, sql);
                }
            }
        } catch (SQLException e) {
            throw StoreFailures.of(e);
        }
    }

    public Schema scriptsFor(StoreDatabase database) {
        return new SchemaScripts(database, this);
    }

    private void updateUnderLock(StoreDatabase database, StoreSql sql) throws SQLException {
        try (BorrowedConnection locker = database.connectApart();
                ConnectionReset unlock = sql.dialect().lockSchema(locker.sql())) {
            for (SchemaChangelog changelog : missing(sql)) {
                createSchema(sql);
                LiquibaseRunner.apply(changelog, sql);
                changelog.stamp().forEach(sql::execute);
                LOG.info(
                        "Brought the tables {}* to version {} of '{}'",
                        sql.names().of(""),
                        changelog.version(),
                        changelog.part().name());
            }
        }
    }

    private static void createSchema(StoreSql sql) {
        try {
            schemaStatement(sql.names()).ifPresent(sql::execute);
        } catch (StoreException e) {
            // A user who may not create schemas is refused even where it exists. If it does not, what follows says so.
            LOG.debug("Could not create the schema", e);
        }
    }

    static Optional<String> schemaStatement(TableNames names) {
        return Optional.ofNullable(names.schema()).map(schema -> "CREATE SCHEMA IF NOT EXISTS " + schema);
    }

    List<SchemaChangelog> missing(StoreSql sql) {
        return after(versions(sql), sql.dialect(), sql.names());
    }

    List<SchemaChangelog> after(Map<String, Integer> versions, StoreDialect dialect, TableNames names) {
        List<SchemaChangelog> changelogs = new ArrayList<>();
        for (SchemaPart part : parts) {
            int applied = versions.getOrDefault(part.name(), 0);
            for (int version = applied + 1; version <= part.changelogs().size(); version++) {
                changelogs.add(new SchemaChangelog(part, version, dialect, names));
            }
        }
        return changelogs;
    }

    private static Map<String, Integer> versions(StoreSql sql) {
        Map<String, Integer> versions = new HashMap<>();
        try {
            sql.list("SELECT part, version FROM {version}", row -> Map.entry(row.text(), row.integer()))
                    .forEach(row -> versions.merge(row.getKey(), row.getValue(), Math::max));
        } catch (StoreException e) {
            if (!sql.dialect().isCausedBy(e, StoreDialect.Refusal.MISSING_TABLE)) {
                throw e;
            }
        }
        return versions;
    }
}
