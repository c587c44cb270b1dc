package dev.dataflow.pipeline.internal.types;

import static dev.dataflow.pipeline.internal.types.TableWriteOptions.array;

import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.job.Inline;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** One entry of {@code children}. Its name is that of the item's list. */
public record ChildOptions(
        String table,
        @Default("") List<String> key,
        @Default("{}") Map<String, String> columns,
        @Default("") List<String> ignore,
        @Default("") List<String> childOf,
        @Inline SupplyOptions supply) {
    JdbcWriter writer(DataSource database, JobContext job) {
        JdbcWriter writer =
                Jdbc.upsert(database, table, array(key)).columns(columns).ignoring(array(ignore));
        return supply.addTo(childOf.isEmpty() ? writer : writer.childOf(array(childOf)), database, job);
    }
}
