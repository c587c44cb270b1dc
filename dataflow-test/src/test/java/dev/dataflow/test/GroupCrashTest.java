package dev.dataflow.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Guarantee;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Rejection;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random files with random bad lines, crashed at each commit and then corrected. */
class GroupCrashTest {
    /** With these, a line may not show which order it is of. */
    private static final Set<Fault> UNSURE =
            EnumSet.of(Fault.SURPLUS, Fault.SHORT, Fault.KEY, Fault.NO_KEY, Fault.FRAGMENT);

    @TempDir
    Path folder;

    record FlatLine(int orderNo, int pos, String sku, int quantity) {}

    enum Fault {
        NONE,
        QUANTITY,
        SURPLUS,
        SHORT,
        STEP,
        TABLE,
        KEY,
        NO_KEY,
        FRAGMENT
    }

    record Written(FlatLine line, Fault fault) {
        String text() {
            int order = line.orderNo;
            return switch (fault) {
                case NONE -> "%d,%d,%s,%d".formatted(order, line.pos, line.sku, line.quantity);
                case QUANTITY -> "%d,%d,%s,many".formatted(order, line.pos, line.sku);
                case SURPLUS -> "%d,%d,a,b,1".formatted(order, line.pos);
                case SHORT -> "%d,%d".formatted(order, line.pos);
                case STEP -> "%d,%d,unknown,1".formatted(order, line.pos);
                case TABLE -> "%d,%d,%s,-1".formatted(order, line.pos, line.sku);
                case KEY -> "%dx,%d,%s,1".formatted(order, line.pos, line.sku);
                case NO_KEY -> ",%d,%s,1".formatted(line.pos, line.sku);
                case FRAGMENT -> "rest,1";
            };
        }
    }

    private static List<Written> randomLines(Random random) {
        List<Integer> orders = new ArrayList<>(IntStream.range(100, 124).boxed().toList());
        Collections.shuffle(orders, random);
        List<Written> lines = new ArrayList<>();
        for (int order : orders) {
            for (int pos = 1, count = 1 + random.nextInt(4); pos <= count; pos++) {
                Fault fault = lines.size() > 2 && random.nextInt(7) == 0
                        ? Fault.values()[random.nextInt(Fault.values().length)]
                        : Fault.NONE;
                String sku = fault == Fault.NONE && random.nextInt(8) == 0 ? "gift" : "s" + random.nextInt(9);
                lines.add(new Written(new FlatLine(order, pos, sku, 1 + random.nextInt(9)), fault));
            }
        }
        return lines;
    }

    private static FlatLine known(FlatLine line) {
        if (line.sku.equals("unknown")) {
            throw new RejectedItemException("There is no such article.");
        }
        return line;
    }

    private static Map<String, Object> order(List<FlatLine> lines) {
        return Map.of(
                "order_no",
                lines.get(0).orderNo,
                "lines",
                lines.toString(),
                "least",
                lines.stream().mapToInt(FlatLine::quantity).min().orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void everyOrderIsStoredWholeOrRejectedWhole(int seed) throws Exception {
        List<Written> lines = randomLines(new Random(seed));
        Path file = Files.write(
                folder.resolve("orders.csv"),
                Stream.concat(
                                Stream.of("order_no,pos,sku,quantity"),
                                lines.stream().map(Written::text))
                        .toList());
        // With steps before the grouping the lines are spooled, and without them the file is read twice.
        boolean steps = seed % 2 == 0;
        Map<Integer, List<String>> clean = lines.stream()
                .map(Written::line)
                .filter(line -> !steps || !line.sku.equals("gift"))
                .collect(Collectors.groupingBy(
                        FlatLine::orderNo,
                        Collectors.collectingAndThen(Collectors.toList(), all -> List.of(all.toString()))));
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE)) {
            database.execute(
                    "CREATE TABLE orders (order_no INTEGER, lines TEXT CHECK (lines NOT LIKE '%unknown%'), least INTEGER CHECK (least > 0))");
            TestJob job = TestJob.building(context -> {
                        DataflowBuilder<FlatLine> read = DataflowBuilder.from(Csv.read(file, FlatLine.class));
                        return (steps
                                        ? read.step(GroupCrashTest::known).filter(line -> !line.sku.equals("gift"))
                                        : read)
                                .groupBy(FlatLine::orderNo, GroupCrashTest::order)
                                .writer(Jdbc.insert(context.dataSource(), "orders"))
                                .build();
                    })
                    .on(database)
                    .withBatchSize(5);
            String stored = "SELECT lines FROM orders ORDER BY order_no";

            assertThat(CrashCheck.verify(
                                    job, () -> database.execute("DELETE FROM orders"), () -> database.query(stored))
                            .guarantee())
                    .isEqualTo(Guarantee.EXACTLY_ONCE);

            database.execute("DELETE FROM orders");
            TestRun run = job.run();
            Counts counts = run.counts();
            assertThat(counts.read())
                    .isEqualTo(lines.size())
                    .isEqualTo(counts.written() + counts.filtered() + counts.rejected());
            assertThat(database.query(stored)).isSubsetOf(clean.values()).doesNotHaveDuplicates();
            assertThat(run.rejections())
                    .hasSize((int) counts.rejected())
                    .allSatisfy(it -> assertThat(isNearAFault(lines, (int) it.position() - 1))
                            .as("%s", it)
                            .isTrue());

            assertThat(job.withBatchSize(1).replay(run, corrected(run, lines)).rejections())
                    .isEmpty();
            assertThat(database.query(stored)).containsExactlyInAnyOrderElementsOf(clean.values());
        }
    }

    private static List<Rejection> corrected(TestRun run, List<Written> lines) {
        return run.rejections().stream()
                .map(it -> {
                    FlatLine line = lines.get((int) it.position() - 1).line;
                    return it.withItem("{\"order_no\":\"%d\",\"pos\":\"%d\",\"sku\":\"%s\",\"quantity\":\"%d\"}"
                            .formatted(line.orderNo, line.pos, line.sku, line.quantity));
                })
                .toList();
    }

    /** Whether the line's order has a fault, or stands beside a line that does not show its order. */
    private static boolean isNearAFault(List<Written> lines, int index) {
        int order = lines.get(index).line.orderNo;
        List<Written> kept = lines.stream()
                .filter(it -> it.line.orderNo == order || !it.line.sku.equals("gift"))
                .toList();
        return IntStream.range(0, kept.size())
                .filter(i -> kept.get(i).line.orderNo == order)
                .anyMatch(i -> kept.get(i).fault != Fault.NONE
                        || kept.subList(Math.max(0, i - 1), Math.min(kept.size(), i + 2)).stream()
                                .anyMatch(it -> UNSURE.contains(it.fault)));
    }
}
