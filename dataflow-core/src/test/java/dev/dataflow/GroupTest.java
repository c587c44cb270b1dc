package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.dataflow.csv.Csv;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.json.JsonLines;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest {
    private static final String HEADER = "order_no,sku,quantity\n";

    @TempDir
    Path folder;

    private final List<Order> orders = new ArrayList<>();

    record FlatLine(String orderNo, String sku, int quantity) {}

    record Order(String orderNo, List<FlatLine> lines) {
        static Order of(List<FlatLine> lines) {
            return new Order(lines.get(0).orderNo(), lines);
        }
    }

    private Path file(String name, String lines) throws IOException {
        return Files.writeString(folder.resolve(name), HEADER + lines.replace(' ', '\n') + "\n");
    }

    private DataflowBuilder<Order> flow(Reader<FlatLine> reader) {
        return DataflowBuilder.from(reader)
                .groupBy(FlatLine::orderNo, Order::of)
                .writer(orders::add);
    }

    private DataflowBuilder<Order> flow(String lines) throws IOException {
        return flow(Csv.read(file("orders.csv", lines), FlatLine.class));
    }

    private String stored() {
        return orders.stream().map(order -> order.orderNo + order.lines.size()).collect(Collectors.joining(" "));
    }

    @Test
    void theManualsExamples() throws IOException {
        Path file = file("orders.csv", "A1,pen,2 A1,ink,1 A2,pad,5 A2,pen,many A3,ink,4");

        Result result = DataflowBuilder.from(Csv.read(file, FlatLine.class))
                .groupBy(FlatLine::orderNo, Order::of)
                .writer(orders::add)
                .run();

        assertThat(orders).extracting(Order::orderNo).containsExactly("A1", "A3");
        assertThat(result.counts()).isEqualTo(new Counts(5, 0, 3, 0, 2));
        assertThat(result.rejections())
                .extracting(Rejection::line, Rejection::stage)
                .containsExactly(tuple(4L, "group"), tuple(5L, "reader"));
        assertThat(result.rejections().get(0).reason())
                .startsWith("Its group is rejected because line 5 is bad: ")
                .contains("many");

        Path json = folder.resolve("orders.jsonl");
        DataflowBuilder.from(Csv.read(file))
                .groupBy(List.of("order_no"), "lines")
                .writer(JsonLines.write(json))
                .run();

        assertThat(Files.readAllLines(json)).hasSize(3).last().isEqualTo("""
            {"order_no":"A3","sku":"ink","quantity":"4","lines":[{"order_no":"A3","sku":"ink","quantity":"4"}]}""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        A,p,1 B,p,x B,q,1 C,p,1         | A1 C1
        A,p,1 B,p,x C,p,1               | A1 C1
        A,p,1 B,p,x B,q,x C,p,1         | A1 C1
        A,p,x A,q,1 B,p,1 C,p,1 C,q,x   | B1
        A,p,1 B,p,1 B,p,q,1 C,p,1       | A1 C1
        A,p,1 B,p,1 b,p,x C,p,1         | A1 C1
        A,p,1 B,p,1 ,p,1 C,p,1 D,p,1    | A1 D1
        A,p,1 B,p,1 rest,1 C,p,1 D,p,1  | A1 D1
        A,p,1 B,p,1 B,p,1C,p,1 C,q,1    | A1
        A,p,1 B,p,1 ,p,1 B,q,1 C,p,1    | A1 C1
        A,p,1 0,p,1 ,p,1 C,p,1 D,p,1    | A1 D1
        A,p,1 B,p,x ,p,1 C,p,1 D,p,1    | A1 D1
        """)
    void aBadLineRejectsEachGroupThatItMayBelongTo(String lines, String expected) throws IOException {
        Result result = flow(lines).run();

        assertThat(stored()).isEqualTo(expected);
        assertThat(result.rejections()).hasSize(lines.split(" ").length - orders.size());
    }

    @Test
    void aBadLineIsPlacedByAllColumnsOfItsKey() throws IOException {
        Path file = file("orders.csv", "A,p,1 A,p,2 A,q,x A,r,1 B,r,1 B,r,x");

        DataflowBuilder.from(Csv.read(file, FlatLine.class))
                .groupBy(line -> List.of(line.orderNo(), line.sku()), Order::of)
                .writer(orders::add)
                .run();

        assertThat(stored()).isEqualTo("A2 A1");
    }

    @Test
    void aCellThatHasSlippedIntoTheKeysColumnDoesNotPassForTheKey() throws IOException {
        Path file = Files.writeString(
                folder.resolve("orders.csv"), "sku,quantity,order_no\np,5,0\np,5,1\np,q,1,2\nr,5,2\ns,5,3\n");

        flow(Csv.read(file, FlatLine.class)).run();

        assertThat(stored()).isEqualTo("01 31");
    }

    record Checked(
            @Title("Auftrag") @Pattern(regexp = "[A-Z]") String orderNo,
            @Positive int quantity) {}

    @Test
    void anInvalidLineRejectsItsGroupAndAnInvalidKeyBothNeighbours() throws IOException {
        Path file = Files.writeString(
                folder.resolve("orders.csv"), "Auftrag,quantity\nA,1\nB,1\nB,0\nC,0\nD,1\nE,1\nE?1,1\nF,1\nG,1\n");
        List<String> written = new ArrayList<>();

        DataflowBuilder.from(Csv.read(file, Checked.class))
                .groupBy(Checked::orderNo, lines -> lines.get(0).orderNo)
                .writer(written::add)
                .run();

        assertThat(written).containsExactly("A", "D", "G");
    }

    @Test
    void whereAKeyIsWorkedOutABadLineRejectsBothNeighbours() throws IOException {
        Path file = file("orders.csv", "A-1,p,1 B-1,p,1 C-1,p,x C-2,p,1 D-1,p,1");

        DataflowBuilder.from(Csv.read(file, FlatLine.class))
                .groupBy(line -> line.orderNo().charAt(0), Order::of)
                .writer(orders::add)
                .run();

        assertThat(stored()).isEqualTo("A-11 D-11");
    }

    @ParameterizedTest
    @ValueSource(strings = {"A,q,1", "A,q,x"})
    void aKeyThatComesAgainFailsTheRunWithNothingWritten(String last) throws IOException {
        String lines = IntStream.range(0, 3_000)
                .mapToObj(n -> "K" + n / 2 + ",p,1 ")
                .collect(Collectors.joining("", "A,p,1 ", last));
        Path file = file("orders.csv", lines);
        List<Supplier<DataflowBuilder<Order>>> flows = List.of(
                () -> flow(Csv.read(file, FlatLine.class)),
                () -> DataflowBuilder.from(Csv.read(file, FlatLine.class))
                        .filter(line -> true)
                        .groupBy(FlatLine::orderNo, Order::of)
                        .writer(orders::add));

        for (Supplier<DataflowBuilder<Order>> flow : flows) {
            for (RunOptions options : List.of(
                    RunOptions.defaults(),
                    RunOptions.defaults().withLimit(1),
                    RunOptions.defaults().withDryRun())) {
                assertThatThrownBy(() -> flow.get().batchSize(1).build().run(options))
                        .hasMessage(
                                "The key 'A' begins a group at line 2 of %1$s and comes again at line 3003 of %1$s. A group's lines must be neighbours. Sort the file by the key.",
                                file);
            }
        }
        assertThat(orders).isEmpty();
    }

    @Test
    void aRepeatedKeyIsFoundAmongManyAndLeavesNoFile() {
        Path out = folder.resolve("out.jsonl");
        Stream<Integer> numbers = IntStream.rangeClosed(0, 300_000).mapToObj(n -> n == 300_000 ? 77 : n);

        assertThatThrownBy(() -> DataflowBuilder.from(numbers)
                        .groupBy(n -> n, lines -> Map.of("n", lines.size()))
                        .writer(JsonLines.write(out))
                        .run())
                .hasMessageContaining("'77' begins a group at item 78 and comes again at item 300001");
        assertThat(out).doesNotExist();
    }

    @Test
    void aGroupDoesNotGoOnInTheNextFile() throws IOException {
        file("1.csv", "A,p,1 B,p,1");
        file("2.csv", "B,q,1");

        assertThatThrownBy(() ->
                        flow(Csv.read(folder.resolve("*.csv"), FlatLine.class)).run())
                .hasMessageContainingAll("1.csv", "2.csv", "into one file");
        assertThat(orders).isEmpty();
    }

    @Test
    void eachDroppedFileStandsAlone() throws IOException {
        file("1.csv", "A,p,1 B,p,1 B,q,1");
        file("2.csv", "B,q,1 C,p,x C,q,1");
        file("3.csv", "D,p,1 E,p,1 D,q,1");

        assertThatThrownBy(
                        () -> flow(DropFolder.at(folder).quietFor(Duration.ZERO).read(FlatLine.class))
                                .batchSize(1)
                                .run())
                .hasMessageContaining("comes again at line 4 of 3.csv");

        assertThat(stored()).isEqualTo("A1 B2 B1");
        assertThat(folder.resolve("archive").toFile().list()).hasSize(2);
    }

    record Doubled(int number, Optional<String> note, Row row) {
        Doubled {
            number = number < 0 ? number * 2 : number;
        }
    }

    @Test
    void spooledLinesComeBackAsTheyWereAndStepsRunOnce() {
        Header header = Header.of("a", "b");
        List<Doubled> lines = IntStream.range(0, 60_000)
                .mapToObj(n -> new Doubled(
                        n % 10_000 == 9_999 ? -n : n,
                        Optional.ofNullable(n % 2 == 0 ? null : "n"),
                        n % 3 == 0 ? header.rowOf(Map.of("b", n)) : header.row(null, BigDecimal.valueOf(n, 2))))
                .toList();
        AtomicInteger calls = new AtomicInteger();
        List<Doubled> written = new ArrayList<>();

        Result result = DataflowBuilder.from(lines)
                .step(line -> calls.incrementAndGet() == 59_000 ? null : line)
                .groupBy(Doubled::number, group -> group.get(0))
                .writer(written::add)
                .run();

        assertThat(calls).hasValue(60_000);
        assertThat(result.rejections())
                .singleElement()
                .extracting(Rejection::position)
                .isEqualTo(59_000L);
        written.add(58_999, lines.get(58_999));
        assertThat(written).isEqualTo(lines);
        assertThat(written.get(59_997).row.hasGaps()).isTrue();
    }

    @Test
    void linesThatCannotBeSpooledAreRefusedWithNothingWritten() {
        Stream<Object> lines = IntStream.range(0, 400_000).mapToObj(n -> new Object());
        List<Object> written = new ArrayList<>();

        assertThatThrownBy(() -> DataflowBuilder.from(lines)
                        .groupBy(new Numbering(), group -> group)
                        .writer(written::add)
                        .run())
                .hasMessageContaining("a java.lang.Object cannot be written there");
        assertThat(written).isEmpty();
    }

    private static final class Numbering implements GroupKey<Object> {
        private static final long serialVersionUID = 1L;
        private int count;

        @Override
        public Object of(Object line) {
            return count++;
        }
    }

    @Test
    void aLimitEndsWithTheGroupThatItFallsIn() throws IOException {
        Result result = flow("A,p,1 B,p,1 B,q,1 B,r,1 C,p,1")
                .build()
                .run(RunOptions.defaults().withLimit(2));

        assertThat(stored()).isEqualTo("A1 B3");
        assertThat(result.read()).isEqualTo(4);
    }

    @Test
    void aGroupThatIsTooLargeIsRefusedWithNothingWritten() {
        assertThatThrownBy(() -> flow("A,p,1 B,p,1 C,p,1 C,q,1 C,r,1")
                        .maxGroupSize(2)
                        .batchSize(1)
                        .run())
                .hasMessageContainingAll("The group 'C' that begins at line 4", "more than 2 lines", "maxGroupSize");
        assertThat(orders).isEmpty();
    }

    @Test
    void aLargeRejectedGroupIsOneRejectionInARow() throws IOException {
        assertThat(flow("A,p,1 ".repeat(200) + "A,p,x B,p,1").run().counts()).isEqualTo(new Counts(202, 0, 1, 0, 201));
    }

    @Test
    void aReplayOfSomeLinesStoresNoneAndKeepsThemTogether() throws IOException {
        List<Rejection> all = flow("A,p,1 B,p,1 B,q,x B,r,1").run().rejections();
        List<Rejection> again = new ArrayList<>();

        assertThatThrownBy(() -> flow("").build()
                        .replaying(List.of(all.get(0), all.get(2)).iterator())
                        .run(RunOptions.defaults().withJournal(Journal.inMemory(again::add))))
                .hasMessageContaining("Only 2 of the 3 lines");
        assertThat(stored()).isEqualTo("A1");

        again.add(all.get(1).withItem(all.get(1).item().replace("x", "2")));
        flow("").build().replaying(again.iterator()).run();
        assertThat(orders.get(1).lines).extracting(FlatLine::sku).containsExactly("p", "q", "r");
    }

    @Test
    void eachElementOfAnExpandedGroupCountsAsItsLinesAndIsReplayedAlone() throws IOException {
        Path file = file("orders.csv", "A,p,1 A,q,2 A,r,3 B,s,1 C,t,1");
        Set<String> refused = new HashSet<>(Set.of("p", "r"));
        List<String> written = new ArrayList<>();
        Supplier<Dataflow> flow = () -> DataflowBuilder.from(Csv.read(file, FlatLine.class))
                .groupBy(FlatLine::orderNo, Order::of)
                .filter(order -> !order.orderNo.equals("C"))
                .expand(Order::lines)
                .step(line -> refused.remove(line.sku) ? null : line.sku)
                .writer(written::add)
                .build();

        Result result = flow.get().run();
        assertThat(result.counts()).isEqualTo(new Counts(5, 6, 4, 1, 6));
        flow.get().replaying(result.rejections().iterator()).run();

        assertThat(written).containsExactly("q", "s", "p", "r");
    }

    @Test
    void aFailureInTheMiddleOfAGroupHandsOnNoPartOfIt() {
        Stream<FlatLine> lines = Stream.of("A", "A", "!").map(order -> {
            if (order.equals("!")) {
                throw new DataflowException("The source broke.");
            }
            return new FlatLine(order, "p", 1);
        });

        assertThatThrownBy(() -> DataflowBuilder.from(lines)
                        .groupBy(FlatLine::orderNo, Order::of)
                        .step(orders::add)
                        .withEffects()
                        .writer(Writers.discard())
                        .run())
                .hasMessage("The source broke.");
        assertThat(orders).isEmpty();
    }

    @Test
    void whatCouldMakeHalfAGroupIsRefusedByName() throws IOException {
        DataflowBuilder<String> words = DataflowBuilder.from(List.of("a"));

        assertThatThrownBy(() ->
                        words.step(word -> word).named("send").withEffects().groupBy(word -> word, List::size))
                .hasMessageContaining("'send' has effects");
        assertThatThrownBy(() -> words.expand(List::of).groupBy(word -> word, List::size))
                .hasMessageContaining("several lines of one item");
        assertThatThrownBy(() -> words.groupBy(word -> word, List::size).groupBy(size -> size, List::size))
                .hasMessageContaining("only once");
        assertThatThrownBy(() -> words.groupBy(StringBuilder::new, List::size)
                        .writer(Writers.discard())
                        .run())
                .hasMessageContaining("StringBuilder cannot be the key");
        Path file = file("orders.csv", "A,p,1");
        assertThatThrownBy(() -> DataflowBuilder.from(Csv.read(file))
                        .groupBy(List.of("order_nr"), "lines")
                        .writer(Writers.discard())
                        .run())
                .hasMessageContaining("Did you mean 'order_no'?");
        assertThatThrownBy(() -> DataflowBuilder.from(Csv.read(file))
                        .groupBy(List.of("Order No"), "sku")
                        .writer(Writers.discard())
                        .run())
                .hasMessageContaining("a column 'sku' already");
    }
}
