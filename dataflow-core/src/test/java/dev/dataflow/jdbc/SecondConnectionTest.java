package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    /** If set, the first batch stays open until the second has read ahead and this has run. */
    private Runnable afterReadingAhead;

    SecondConnectionTest(TestDatabase.Kind kind) {
        db = TestDatabase.create(kind);
    }

    /** Holds the first batch's transaction open until the second has been offered beside it. */
    private Result write(List<?> rows, JdbcWriter table) {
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
                        if (turns++ == 0 && (load.overlap() != null || afterReadingAhead != null)) {
                            firstWritten.countDown();
                            assertThat(offered.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
                        }
                    }

                    @Override
                    public void readAhead(List<R> items) {
                        if (afterReadingAhead != null) {
                            awaitFirst();
                        }
                        load.readAhead(items);
                        if (afterReadingAhead != null) {
                            afterReadingAhead.run();
                            offered.release();
                        }
                    }

                    @Override
                    public Overlap<R> overlap() {
                        Overlap<R> real = load.overlap();
                        return real == null
                                ? null
                                : new Overlap<>() {
                                    @Override
                                    public boolean write(Batch<R> batch, Earlier<R> earlier) throws Exception {
                                        try {
                                            awaitFirst();
                                            boolean written = real.write(batch, new Earlier<>() {
                                                @Override
                                                public List<R> items() {
                                                    return earlier.items();
                                                }

                                                @Override
                                                public void awaitCommit() {
                                                    offered.release();
                                                    earlier.awaitCommit();
                                                }
                                            });
                                            writtenBeside.addAndGet(written ? 1 : 0);
                                            return written;
                                        } finally {
                                            offered.release();
                                        }
                                    }

                                    @Override
                                    public boolean mayCommit(Batch<R> batch) {
                                        return real.mayCommit(batch);
                                    }
                                };
                    }

                    private void awaitFirst() {
                        assertThatCode(() -> assertThat(firstWritten.await(30, TimeUnit.SECONDS))
                                        .isTrue())
                                .doesNotThrowAnyException();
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

    @ParameterizedTest
    @CsvSource({"1, false, bigserial", "2, false, int GENERATED ALWAYS AS IDENTITY", "3, true, bigserial"})
    void anApplicationsTableEndsAsInTurnAndGetsItsIdsInOrder(int seed, boolean upsert, String counter) {
        boolean postgres = db.kind() == TestDatabase.Kind.POSTGRES;
        db.execute(
                "CREATE TABLE kinds (id INT PRIMARY KEY, code VARCHAR(9) UNIQUE)",
                "INSERT INTO kinds VALUES (1, 'a')",
                "CREATE TABLE t (%s, sku VARCHAR(9) NOT NULL UNIQUE, ean INT %s, v INT CHECK (v > 0), kind_id INT, created_at TIMESTAMP DEFAULT now(), FOREIGN KEY (kind_id) REFERENCES kinds (id))"
                        .formatted(
                                postgres ? "id %s PRIMARY KEY".formatted(counter) : generatedId(),
                                upsert ? "" : "UNIQUE"));
        Random random = new Random(seed);
        Map<Integer, Integer> expected = new LinkedHashMap<>();
        Set<Integer> eans = new HashSet<>();
        List<Long> refused = new ArrayList<>();
        List<Row> rows = Flows.rows("sku,ean,v,kind", 30 * BATCH, n -> {
            int fault = n > 3 * BATCH ? random.nextInt(600) : -1;
            int earlier = n - 1 - random.nextInt(2 * BATCH);
            int sku = fault == 0 ? earlier : n;
            int ean = fault == 1 ? earlier : n;
            if (fault == 2
                    || fault == 3
                    || (!upsert && (expected.containsKey(sku) || (ean % 3 > 0 && eans.contains(ean))))) {
                refused.add((long) n);
            } else {
                expected.put(sku, n);
                eans.add(ean);
            }
            return "%d,%s,%d,%s".formatted(sku, ean % 3 > 0 ? ean : "", fault == 2 ? 0 : n, fault == 3 ? "b" : "a");
        });

        Result result = write(
                rows,
                (upsert ? Jdbc.upsert(db, "t", "sku") : Jdbc.insert(db, "t")).lookingUp("kind_id", "kind", "code"));

        assertThat(writtenBeside.get() > 0).isEqualTo(postgres);
        assertThat(Flows.rejected(result)).isEqualTo(refused).isNotEmpty();
        assertThat(Flows.lines(db, "SELECT sku, v FROM t ORDER BY id"))
                .isEqualTo(expected.entrySet().stream()
                        .map(row -> row.getKey() + "," + row.getValue())
                        .toList());
    }

    record Order(int orderNo, List<Line> lines) {}

    record Line(int serial, int quantity) {}

    @ParameterizedTest
    @CsvSource({
        "1, true, bigserial, INT",
        "2, true, bigserial, INT",
        "3, false, bigserial, INT",
        "4, false, serial, INT",
        "5, false, int GENERATED ALWAYS AS IDENTITY, INT",
        "6, false, bigserial, oid"
    })
    void ordersEndAsInTurnAndGetTheirIdsInOrder(int seed, boolean uniqueSerials, String counter, String quantity) {
        boolean postgres = db.kind() == TestDatabase.Kind.POSTGRES;
        db.execute(
                "CREATE TABLE orders (%s, order_no INT NOT NULL UNIQUE)"
                        .formatted(postgres ? "id %s PRIMARY KEY".formatted(counter) : generatedId()),
                // Lines that no key ties to those of other orders get their ids ahead. An oid is sent as text.
                "CREATE TABLE order_lines (%s, order_id BIGINT NOT NULL, serial INT NOT NULL, quantity %s CHECK (quantity > 0), UNIQUE (%s), FOREIGN KEY (order_id) REFERENCES orders (id))"
                        .formatted(
                                postgres ? "id %s PRIMARY KEY".formatted(counter) : generatedId(),
                                postgres ? quantity : "INT",
                                uniqueSerials ? "serial" : "order_id, serial"));
        Random random = new Random(seed);
        List<Order> orders = new ArrayList<>();
        Set<Integer> numbers = new HashSet<>();
        Set<Integer> serials = new HashSet<>();
        List<String> expected = new ArrayList<>();
        List<Long> refused = new ArrayList<>();
        for (int n = 1; n <= 25 * BATCH; n++) {
            // A refused order leaves its keys free for one in the next batch, which may already be under way.
            int fault = n > 3 * BATCH ? random.nextInt(1_000) : -1;
            int earlier = refused.isEmpty() || random.nextBoolean()
                    ? n - 1 - random.nextInt(2 * BATCH)
                    : refused.get(refused.size() - 1).intValue();
            Order order = new Order(
                    fault == 0 ? earlier : n,
                    List.of(new Line(fault == 1 ? earlier : n, 1), new Line(-n, fault == 2 ? 0 : 1)));
            orders.add(order);
            int serial = order.lines().get(0).serial();
            if (fault == 2 || numbers.contains(order.orderNo()) || (uniqueSerials && serials.contains(serial))) {
                refused.add((long) n);
            } else {
                numbers.add(order.orderNo());
                serials.add(serial);
                order.lines().forEach(line -> expected.add(order.orderNo() + "," + line.serial()));
            }
        }

        Result result = write(orders, Jdbc.insert(db, "orders").children(Order::lines, "order_lines"));

        // InnoDB's locks keep these tables to one connection.
        assertThat(writtenBeside.get() > 0).isEqualTo(postgres);
        assertThat(Flows.rejected(result)).isEqualTo(refused).isNotEmpty();
        assertThat(result.rows().inserted()).isEqualTo(numbers.size());
        String joined = "SELECT order_no, serial FROM orders o LEFT JOIN order_lines l ON order_id = o.id ORDER BY ";
        assertThat(Flows.lines(db, joined + "o.id, l.id")).isEqualTo(expected);
        assertThat(Flows.lines(db, joined + "l.id")).isEqualTo(expected);
    }

    @Test
    void aRefusedOrderLeavesItsOwnKeyToTheNextBatch() {
        db.execute(
                "CREATE TABLE orders (order_no INT PRIMARY KEY)",
                "CREATE TABLE order_lines (order_no INT, serial INT, quantity INT CHECK (quantity > 0), PRIMARY KEY (order_no, serial), FOREIGN KEY (order_no) REFERENCES orders (order_no))");
        // Every third batch ends in a bad order, which the next one begins by giving again.
        IntPredicate bad = n -> n % (3 * BATCH) == 3 * BATCH - 1;
        List<Order> orders = IntStream.range(0, 19 * BATCH)
                .mapToObj(n -> new Order(
                        bad.test(n - 1) ? n - 1 : n, List.of(new Line(1, 1), new Line(2, bad.test(n) ? 0 : 1))))
                .toList();

        Result result = write(orders, Jdbc.insert(db, "orders").children(Order::lines, "order_lines"));

        // In InnoDB the two would deadlock over that key.
        assertThat(writtenBeside.get() > 0).isEqualTo(db.kind() == TestDatabase.Kind.POSTGRES);
        assertThat(result.rejections()).hasSize(6);
        assertThat(db.count("orders")).isEqualTo(19 * BATCH - 6);
        assertThat(db.count("order_lines")).isEqualTo(2 * (19 * BATCH - 6));
    }

    @Test
    void aCodeThatWasUnknownAheadOfItsTurnIsLookedUpAgain() {
        db.execute(
                "CREATE TABLE kinds (id INT PRIMARY KEY, code VARCHAR(9) UNIQUE)",
                "INSERT INTO kinds VALUES (1, 'old')",
                "CREATE TABLE t (%s, n INT UNIQUE, kind_id INT, FOREIGN KEY (kind_id) REFERENCES kinds (id))"
                        .formatted(generatedId()));
        afterReadingAhead = () -> db.execute("INSERT INTO kinds VALUES (2, 'new')");
        List<String> last = List.of("new", "none", "");

        Result result = write(
                Flows.rows("n,kind", 2 * BATCH, n -> n + "," + (n > 2 * BATCH - 3 ? last.get(2 * BATCH - n) : "old")),
                Jdbc.insert(db, "t").lookingUp("kind_id", "kind", "code"));

        assertThat(Flows.rejected(result)).containsExactly(2L * BATCH - 1);
        assertThat(Flows.lines(db, "SELECT coalesce(kind_id, 0), count(*) FROM t GROUP BY 1 ORDER BY 1"))
                .containsExactly("0,1", "1," + (2 * BATCH - 3), "2,1");
    }

    private String generatedId() {
        return (db.kind() == TestDatabase.Kind.POSTGRES ? Engine.POSTGRES_15 : Engine.MARIADB).generatedId();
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
                "id BIGINT PRIMARY KEY, v BIGINT, FOREIGN KEY (v) REFERENCES t (id)",
                "id BIGINT PRIMARY KEY, v INT, arrival BIGINT DEFAULT (1 + {next})",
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
