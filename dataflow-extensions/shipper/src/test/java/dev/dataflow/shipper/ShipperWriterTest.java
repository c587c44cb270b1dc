package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Guarantee;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.runtime.ExtensionStore;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreAccess;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.shipper.internal.push.QueueShipper;
import dev.dataflow.shipper.internal.queue.OutboxQueue;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The shipper as a dataflow's writer, beside a table on the outbox's data source. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
class ShipperWriterTest {
    private static final List<Map<String, Object>> ITEMS = List.of(
            Map.of("id", 1, "sku", "first", "stock", 1),
            Map.of("id", 2, "sku", "refused by the table", "stock", -1),
            Map.of("id", 3, "sku", " ", "stock", 1),
            Map.of("id", 4, "sku", "last", "stock", 1));

    @AutoClose
    private final TestDatabase database;

    private final Shipper shipper;

    ShipperWriterTest(TestDatabase.Kind kind) {
        database = TestDatabase.create(kind);
        database.execute("CREATE TABLE product (id INT PRIMARY KEY, sku VARCHAR(40), stock INT CHECK (stock >= 0))");
        ExtensionStore store = new StoreAccess(StoreDatabase.of(database), List.of(), Migrations::update);
        store.require(OutboxQueue.SCHEMA);
        shipper = new QueueShipper(new OutboxQueue(store), List.of("index"), InstantSource.system(), List::of);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anItemThatEitherRefusesIsInNeitherTheTableNorTheOutbox(boolean shipperFirst) {
        Writer<Object> changes = shipper.writer("product", "sku");
        Writer<Object> table = Jdbc.insert(database, "product");

        Result result = DataflowBuilder.from(ITEMS)
                .writer(shipperFirst ? changes : table)
                .writer(shipperFirst ? table : changes)
                .run();

        assertThat(result.rejected()).isEqualTo(2);
        assertThat(database.query("SELECT sku FROM product ORDER BY id"))
                .containsExactly(List.of("first"), List.of("last"));
        assertThat(queuedIds()).containsExactly("first", "last");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void insideASpringTransactionTheChangesCountOnceAndOnlyIfThatCommits(boolean commit) {
        new TransactionTemplate(new DataSourceTransactionManager(database)).executeWithoutResult(status -> {
            // The second writer refuses an item that the first has taken, which a rollback of the batch could not undo.
            DataflowBuilder.from(ITEMS.subList(2, 4))
                    .writer(shipper.writer("product", "id"))
                    .writer(shipper.writer("product", "sku"))
                    .run();
            if (!commit) {
                status.setRollbackOnly();
            }
        });

        assertThat(queuedIds()).isEqualTo(commit ? List.of("3", "4", "last") : List.of());
    }

    @Test
    void aJobBesideTheOutboxIsExactlyOnceAndWithAFileStartsAgain(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("in.csv"), "sku,stock\ntea,1\n");

        var flow = DataflowBuilder.from(Csv.read(source)).writer(shipper.writer("product", "sku"));

        assertThat(guaranteeOf(flow)).isEqualTo(Guarantee.EXACTLY_ONCE);
        assertThat(guaranteeOf(flow.writer(Csv.write(folder.resolve("out.csv")))))
                .isEqualTo(Guarantee.ALL_OR_NOTHING);
    }

    private Guarantee guaranteeOf(DataflowBuilder<Row> flow) {
        RecordingJournal journal = new RecordingJournal(database);
        flow.build().run(RunOptions.defaults().withJournal(journal));
        return journal.checkpoints.get(0).guarantee();
    }

    private List<String> queuedIds() {
        return database.query("SELECT body FROM dataflow_outbox ORDER BY id").stream()
                .map(row -> row.get(0).split("\"", -1)[1])
                .toList();
    }
}
