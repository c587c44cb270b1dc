package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import java.util.Set;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.core.env.Environment;

/**
 * With H2 on the class path and no URL, Spring Boot gives each process an empty database in memory. That suits a test,
 * but a command would report a schedule as added, or a queue as empty, and mean nothing by it.
 */
final class InMemoryStoreCheck {
    /** The commands that do their whole work within one process. */
    private static final Set<String> SELF_CONTAINED = Set.of("execute", "worker");

    private static final String PROBLEM = "No database is set, so Spring Boot uses the in-memory one on the class path,"
            + " and its jobs and schedules end with this command. Set spring.datasource.url, or give H2 the scope test"
            + " to get the embedded SQLite file.";

    private InMemoryStoreCheck() {}

    static void check(StoreDatabase database, Environment environment) {
        String command = environment.getProperty("dataflow.command");
        if (command == null
                || environment.containsProperty("spring.datasource.url")
                || EmbeddedDatabaseConnection.get(null) == EmbeddedDatabaseConnection.NONE
                || !EmbeddedDatabaseConnection.isEmbedded(database.dataSource())) {
            return;
        }
        if (!SELF_CONTAINED.contains(command)) {
            throw new DataflowException(PROBLEM);
        }
        LoggerFactory.getLogger(InMemoryStoreCheck.class).warn(PROBLEM);
    }
}
