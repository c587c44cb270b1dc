package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.ForwardingWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.Journal;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.Writers;
import dev.dataflow.testing.AllDatabases;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.value.JsonText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An item that goes to several writers on one data source is written whole or not at all. */
class WholeItemTest {
    private TestDatabase db;

    record Head(int id, String note) {}

    record Line(int orderId, int no, int quantity) {}

    record Order(int id, String note, List<Line> lines) {
        static Order of(int id, String note, int... quantities) {
            return new Order(
                    id,
                    note,
                    IntStream.range(0, quantities.length)
                            .mapToObj(no -> new Line(id, no, quantities[no]))
                            .toList());
        }
    }

    private void create(TestDatabase database) {
        db = database;
        db.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, note VARCHAR(20))",
                "CREATE TABLE order_lines (order_id INT NOT NULL, line_no INT NOT NULL, quantity INT CHECK (quantity > 0), PRIMARY KEY (order_id, line_no), FOREIGN KEY (order_id) REFERENCES orders (id))");
    }

    @AfterEach
    void drop() throws IOException {
        db.close();
    }

    private static Writer<Order> heads(Writer<Object> table) {
        return Writers.converting("heads", order -> new Head(order.id, order.note), table);
    }

    private Writer<Order> heads() {
        return heads(Jdbc.insert(db, "orders"));
    }

    private Writer<Order> lines() {
        return Writers.converting(
                "lines",
                Order::lines,
                Writers.eachElement(Jdbc.insert(db, "order_lines").columns(Map.of("line_no", "no"))));
    }

    private List<String> stored() {
        return Flows.lines(
                db,
                "SELECT id, note, quantity FROM orders LEFT JOIN order_lines ON id = order_id ORDER BY id, line_no");
    }

    @ParameterizedTest
    @AllDatabases
    void anOrderWithABadLineLeavesNothingAndReplaysWhole(TestDatabase.Choice choice) {
        create(choice.create());
        leavesNothingAndReplaysWhole();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void soItDoesOnOtherDatabases(boolean derby) {
        create(derby ? TestDatabase.derby() : TestDatabase.hsqldb());
        leavesNothingAndReplaysWhole();
    }

    private void leavesNothingAndReplaysWhole() {
        DataflowBuilder<Order> orders =
                DataflowBuilder.from(List.of(Order.of(1, "a", 5), Order.of(2, "b", 6, -7), Order.of(3, "c", 8)));

        Result result = orders.writer(heads())
                .writer(lines())
                .build()
                .run(RunOptions.defaults().withJournal(new RecordingJournal(db)));

        assertThat(stored()).containsExactly("1,a,5", "3,c,8");
        assertThat(result.counts()).isEqualTo(new Counts(3, 0, 2, 0, 1));
        Rejection rejection = result.rejections().get(0);
        assertThat(rejection.stage()).isEqualTo("lines");

        orders.writer(heads())
                .writer(lines())
                .build()
                .replaying(List.of(rejection.withItem(rejection.item().replace("-7", "7")))
                        .iterator())
                .run();

        assertThat(stored()).containsExactly("1,a,5", "2,b,6", "2,b,7", "3,c,8");
    }

    @ParameterizedTest
    @AllDatabases
    void theOutcomeIsThatOfWritingEachOrderInItsOwnTransaction(TestDatabase.Choice choice) {
        create(choice.create());
        Random random = new Random(16);
        List<Order> orders = new ArrayList<>();
        Map<Integer, Order> expected = new TreeMap<>();
        List<Long> refused = new ArrayList<>();
        for (int n = 1; n <= 300; n++) {
            Order order = Order.of(
                    random.nextInt(250),
                    "n" + n,
                    random.ints(1 + random.nextInt(3), 0, 8).toArray());
            orders.add(order);
            if (order.lines.stream().anyMatch(line -> line.quantity == 0)
                    || expected.putIfAbsent(order.id, order) != null) {
                refused.add((long) n);
            }
        }

        Result result = DataflowBuilder.from(orders)
                .writer(heads())
                .writer(lines())
                .batchSize(120)
                .run();

        assertThat(Flows.rejected(result)).isEqualTo(refused);
        assertThat(stored())
                .isEqualTo(expected.values().stream()
                        .flatMap(order ->
                                order.lines.stream().map(line -> order.id + "," + order.note + "," + line.quantity))
                        .toList());
    }

    @Test
    void theElementsOfOneItemAreWrittenTogether() {
        create(TestDatabase.create(TestDatabase.Kind.POSTGRES));
        db.execute("INSERT INTO orders VALUES (1, 'a'), (2, 'b')");

        DataflowBuilder.from(List.of(Order.of(1, "a", 5, 0), Order.of(2, "b", 6)))
                .writer(lines())
                .run();

        assertThat(Flows.lines(db, "SELECT order_id, quantity FROM order_lines"))
                .containsExactly("2,6");
    }

    @Test
    void aWriterBetweenThemGetsOnlyWholeItemsAndItsReplayRepeatsNothing() {
        create(TestDatabase.create(TestDatabase.Kind.POSTGRES));
        List<Integer> mailed = new ArrayList<>();
        Writer<Order> picky = order -> {
            if (order.id == 3) {
                throw new RejectedItemException("no address");
            }
            mailed.add(order.id);
        };
        DataflowBuilder<Order> orders =
                DataflowBuilder.from(List.of(Order.of(1, "a", 5), Order.of(2, "b", 0), Order.of(3, "c", 8)));

        Result result = orders.writer(heads()).writer(picky).writer(lines()).run();

        assertThat(result.rejections())
                .extracting(Rejection::position, Rejection::stage)
                .containsExactly(tuple(2L, "lines"), tuple(3L, "writer 2"));
        assertThat(mailed).containsExactly(1);

        Result replay = orders.writer(heads())
                .writer(order -> mailed.add(order.id))
                .writer(lines())
                .build()
                .replaying(result.rejections().subList(1, 2).iterator())
                .run();

        assertThat(replay.written()).isOne();
        assertThat(mailed).containsExactly(1, 3);
        assertThat(stored()).containsExactly("1,a,5", "3,c,8");
    }

    @Test
    void aRejectionThatWasStoredWithItsHeadWrittenReplaysOnlyTheRest() {
        create(TestDatabase.create(TestDatabase.Kind.POSTGRES));
        db.execute("INSERT INTO orders VALUES (2, 'b')", "INSERT INTO order_lines VALUES (2, 0, 6)");
        String route = "{\"type\":\"%s\",\"step\":0,\"elements\":[],\"fromElement\":0,\"writer\":1,\"parts\":[\"1.\"]}"
                .formatted(Order.class.getName());
        Rejection old = new Rejection(2, 0, "lines", "check", JsonText.write(Order.of(2, "b", 6, -7)), route);
        List<Rejection> again = new ArrayList<>();
        DataflowBuilder<Order> flow =
                DataflowBuilder.from(List.<Order>of()).writer(heads()).writer(lines());

        assertThatThrownBy(() -> flow.build()
                        .replaying(List.of(old).iterator())
                        .run(RunOptions.defaults().withJournal(Journal.inMemory(again::add))))
                .hasMessageContaining("Every item was rejected");
        flow.build()
                .replaying(List.of(again.get(0).withItem(old.item().replace("-7", "7")))
                        .iterator())
                .run();

        assertThat(stored()).containsExactly("2,b,6", "2,b,7");
    }

    @ParameterizedTest
    @AllDatabases
    void aTableThatTheBatchCreatedIsCreatedAgainAfterTheRollback(TestDatabase.Choice choice) {
        create(choice.create());

        DataflowBuilder.from(List.of(Order.of(1, "a", 0), Order.of(2, "b", 6)))
                .writer(heads(Jdbc.insert(db, "COPIES").creatingTable()))
                .writer(heads())
                .writer(lines())
                .run();

        assertThat(Flows.lines(
                        db, "SELECT * FROM " + (db.kind() == TestDatabase.Kind.POSTGRES ? "\"COPIES\"" : "COPIES")))
                .containsExactly("2,b");
    }

    record Reply(int id, String subject, Integer answers, int quantity) {}

    record Post(int id, String subject, Integer answers) {}

    @ParameterizedTest
    @AllDatabases
    void aRowWhoseParentOnlyClashedWithARefusedItemIsWritten(TestDatabase.Choice choice) {
        db = choice.create();
        db.execute(
                "CREATE TABLE posts (id INT PRIMARY KEY, subject VARCHAR(20) UNIQUE, answers INT, FOREIGN KEY (answers) REFERENCES posts (id))",
                "CREATE TABLE votes (quantity INT CHECK (quantity > 0))");

        Result result = DataflowBuilder.from(
                        List.of(new Reply(1, "a", null, 0), new Reply(2, "a", null, 1), new Reply(3, "b", 2, 1)))
                .writer(Writers.converting(
                        "posts", it -> new Post(it.id, it.subject, it.answers), Jdbc.insert(db, "posts")))
                .writer(Writers.converting("votes", it -> Map.of("quantity", it.quantity), Jdbc.insert(db, "votes")))
                .run();

        assertThat(Flows.lines(db, "SELECT id FROM posts ORDER BY id")).containsExactly("2", "3");
        assertThat(Flows.rejected(result)).containsExactly(1L);
    }

    @Test
    void aWriterThatPublishesAtItsEndStartsAgainEvenOnTheJournalsDataSource() {
        create(TestDatabase.create(TestDatabase.Kind.POSTGRES));
        Writer<Integer> publishing = new ForwardingWriter<Integer>(item -> {}) {
            @Override
            public WriterTraits<Integer> traits() throws Exception {
                return super.traits().withGuarantee(Guarantee.ALL_OR_NOTHING).inTransactionOf(db);
            }
        };
        RecordingJournal journal = new RecordingJournal(db);

        DataflowBuilder.from(List.of(1, 2))
                .writer(publishing)
                .build()
                .run(RunOptions.defaults().withJournal(journal));

        assertThat(journal.last().guarantee()).isEqualTo(Guarantee.ALL_OR_NOTHING);
    }
}
