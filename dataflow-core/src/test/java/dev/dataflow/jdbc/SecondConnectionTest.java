package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Batch;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.ForwardingWriter;
import dev.dataflow.Header;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches that are written side by side must leave what they would have left in turn. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
class SecondConnectionTest {
    private static final int BATCH = 120;

    @AutoClose
    private final TestDatabase db;

    private final AtomicInteger writtenBeside = new AtomicInteger();

    SecondConnectionTest(TestDatabase.Kind kind) {
        db = TestDatabase.create(kind);
    }

    /** Holds the first batch's transaction open until the second has been offered beside it. */
    private Result write(List<Row> rows, JdbcWriter table) {
        Semaphore offered = new Semaphore(0);
        CountDownLatch firstWritten = new CountDownLatch(1);
        class Watched extends ForwardingWriter<Object> implements BulkLoad.Provider<Object> {
            Watched() {
                super(table);
            }

            @Override
            public BulkLoad<Object, ?> bulkLoad(RowPacker packer) {
                return watch(BulkLoad.of(table, packer));
            }

            <R> BulkLoad<Object, R> watch(BulkLoad<Object, R> load) {
                return new BulkLoad<>() {
                    private int turns;

                    @Override
                    public R convert(Object item) throws Exception {
                        return load.convert(item);
                    }

                    @Override
                    public void write(Batch<R> batch) throws Exception {
                        load.write(batch);
                        if (turns++ == 0 && load.overlap() != null) {
                            firstWritten.countDown();
                            assertThat(offered.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
                        }
                    }

                    @Override
                    public Overlap<R> overlap() {
                        return load.overlap() == null
                                ? null
                                : (batch, earlier) -> {
                                    try {
                                        assertThat(firstWritten.await(30, TimeUnit.SECONDS))
                                                .isTrue();
                                        boolean written = load.overlap().write(batch, earlier);
                                        writtenBeside.addAndGet(written ? 1 : 0);
                                        return written;
                                    } finally {
                                        offered.release();
                                    }
                                };
                    }
                };
            }
        }
        return DataflowBuilder.from(rows).writer(new Watched()).batchSize(BATCH).run();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repeatedKeysAndRefusedRowsEndAsInTurn(boolean upsert) {
        db.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, v INT CHECK (v >= 0))");
        Random random = new Random(7);
        Map<Integer, Integer> expected = new TreeMap<>();
        List<Long> refused = new ArrayList<>();
        List<Row> rows = Flows.rows("id,v", 40 * BATCH, n -> {
            boolean late = n > 3 * BATCH;
            // Scattered, so that neighbouring batches share pages and gaps of the index.
            int id = (late && random.nextInt(200) == 0 ? n - random.nextInt(2 * BATCH) : n) * 7919 % 10_007;
            int value = late && random.nextInt(400) == 0 ? -1 : n;
            if (value < 0 || (!upsert && expected.containsKey(id))) {
                refused.add((long) n);
            } else {
                expected.put(id, value);
            }
            return id + "," + value;
        });

        Result result = write(rows, upsert ? Jdbc.upsert(db, "t") : Jdbc.insert(db, "t"));

        assertThat(writtenBeside).hasPositiveValue();
        assertThat(Flows.rejected(result)).isEqualTo(refused).isNotEmpty();
        assertThat(Flows.lines(db, "SELECT * FROM t ORDER BY id"))
                .isEqualTo(expected.entrySet().stream()
                        .map(row -> row.getKey() + "," + row.getValue())
                        .toList());
    }

    @Test
    void aLaterBatchThatRestoresAValueWins() {
        db.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, v INT)");
        Flows.write(Flows.rows("id,v", BATCH, n -> n + ",0"), Jdbc.insert(db, "t"));

        write(Flows.rows("id,v", 2 * BATCH, n -> n <= BATCH ? n + ",1" : (n - BATCH) + ",0"), Jdbc.upsert(db, "t"));

        assertThat(writtenBeside).hasValue(0);
        assertThat(db.value("SELECT max(v) FROM t")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id BIGINT PRIMARY KEY, v INT UNIQUE",
                "id BIGINT PRIMARY KEY, v BIGINT, FOREIGN KEY (v) REFERENCES t (id)",
                "id BIGINT PRIMARY KEY, v INT, arrival BIGINT DEFAULT {next}",
                "id BIGINT PRIMARY KEY, v INT, stamp TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6)",
                "id BIGINT, v INT"
            })
    void aTableThatCanTellTheOrderOfItsRowsGetsThemInOrder(String columns) {
        String next = db.kind() == TestDatabase.Kind.POSTGRES ? "nextval('s')" : "nextval(s)";
        db.execute("CREATE SEQUENCE s", "CREATE TABLE t (%s)".formatted(columns.replace("{next}", next)));

        Result result = write(Flows.rows("id,v", 3 * BATCH, n -> n + "," + n), Jdbc.insert(db, "t"));

        assertThat(writtenBeside).hasValue(0);
        assertThat(result.written()).isEqualTo(3 * BATCH);
    }

    @Test
    void aDataSourceWithOneConnectionIsUsedInTurn() throws SQLException {
        db.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, v INT)");
        try (Connection only = db.getConnection()) {
            DataSource single = Flows.dataSource(() -> Flows.answering(Connection.class, only, "close", null));

            write(Flows.rows("id,v", 3 * BATCH, n -> n + "," + n), Jdbc.insert(single, "t"));
        }

        assertThat(writtenBeside).hasValue(0);
        assertThat(db.count("t")).isEqualTo(3 * BATCH);
    }

    @Test
    void itemsWithDifferentColumnsAreEachWrittenAndRefusedAsThemselves() {
        db.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, a INT CHECK (a <> 52), b INT)");
        Flows.write(Flows.rows("id,a,b", 200, n -> n + ",0,0"), Jdbc.insert(db, "t"));
        Header header = Header.of("id", "a", "b").sparse();
        List<Row> rows = IntStream.rangeClosed(1, 200)
                .mapToObj(n -> header.rowOf(Map.of("id", n, n % 2 == 0 ? "a" : "b", n)))
                .toList();

        assertThat(Flows.rejected(Flows.write(rows, Jdbc.upsert(db, "t")))).containsExactly(52L);
        assertThat(Flows.lines(db, "SELECT * FROM t WHERE id BETWEEN 50 AND 53 ORDER BY id"))
                .containsExactly("50,50,0", "51,0,51", "52,0,0", "53,0,53");
        assertThat(db.value("SELECT sum(a + b) FROM t")).isEqualTo(Integer.toString(200 * 201 / 2 - 52));
    }
}
