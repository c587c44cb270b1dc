package dev.dataflow.cli.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.job.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code dump-schema}, which prints the SQL that makes the job tables. */
@Command(
        name = "dump-schema",
        description = {"Print the SQL that makes the job tables.", "It never changes the database."},
        footer = "  dump-schema --dialect postgresql > dataflow.sql")
final class DumpSchemaCommand extends BuiltInCommand {
    @Option(names = "--update", description = "Only what the connected database lacks.")
    private boolean update;

    @Option(
            names = "--dialect",
            paramLabel = "NAME",
            description = "For postgresql, mariadb, mysql, sqlite or h2, without connecting.")
    private @Nullable String dialect;

    @Override
    protected ExitCode execute(CommandSession session) {
        if (update && dialect != null) {
            throw new UsageException("--update asks the connected database, and --dialect connects to none. Give one.");
        }
        String sql = dump(session.bean(Schema.class));
        if (sql.isBlank()) {
            session.terminal().note("The schema is up to date.");
        }
        return session.show(
                Map.of("sql", sql),
                terminal -> sql.replace("\t", "    ").lines().forEach(terminal::print));
    }

    private String dump(Schema schema) {
        if (dialect != null) {
            return schema.dump(dialect);
        }
        return update ? schema.dumpUpdate() : schema.dump();
    }
}
