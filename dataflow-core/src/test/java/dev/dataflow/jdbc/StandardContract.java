package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.SourceObserver;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.read.DatabaseClock;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a database without a dialect must also do. */
abstract class StandardContract extends ReaderContract {
    @Test
    void doesNotReplaceATableWithADeleteTrigger() {
        String table = table("id INT");
        String other = table("id INT");
        db.execute("CREATE TRIGGER wipe AFTER DELETE ON %s FOR EACH STATEMENT DELETE FROM %s".formatted(table, other));

        assertThatThrownBy(() -> write(rows("id", "1"), Jdbc.replace(source, table)))
                .hasMessageContaining("the trigger WIPE");
    }

    @Test
    void aWriteOfNoRowsWorks() throws SQLException {
        String name = table(PRODUCTS);
        db.execute("INSERT INTO %s VALUES (1, 'a', 1)".formatted(name));

        long written = new DatabaseAccess(source).look((connection, dialect) -> {
            TableDefinition table =
                    dialect.catalog().find(connection, TableName.parse(name)).orElseThrow();
            return Statements.update(connection, dialect.writeOfNoRows(new LoadPlan(table, table.columns())));
        });

        assertThat(written).isZero();
    }

    @Test
    void tellsItsTime() throws SQLException {
        List<Object> shown = new ArrayList<>();
        SourceObserver observer =
                Flows.proxy(SourceObserver.class, (self, method, arguments) -> shown.addAll(List.of(arguments)));
        Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS);

        try (Connection connection = source.getConnection()) {
            DatabaseClock.report(connection, null, observer, null);
        }

        assertThat((Instant) shown.get(0)).isBetween(before, Instant.now());
        assertThat(shown.get(1))
                .isEqualTo(List.of(ZoneId.systemDefault().getRules().getOffset(before)));
    }
}
