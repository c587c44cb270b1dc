package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Rejection;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every line of a file is the header, a row, a rejection or named in a notice, or else the job fails and asks. */
class EveryLineTest {
    private static final int FILES = Integer.getInteger("tables.files", 400);
    private static final Pattern LINES = Pattern.compile("lines? (\\d+(?:(?:, | to )\\d+)*)");
    private static final List<String> TITLES = List.of(
            "Stock report",
            "Stock list,,Confidential",
            "# Exported: 2024-01-31",
            "Printed:,2024-01-31",
            "Owner,Ann",
            "Account,123",
            "");
    private static final List<String> WORDS = List.of("nail", "Big red box", "screw", "Hook", "saw", "tape");

    @TempDir
    Path folder;

    private enum Role {
        HEADER,
        DATA,
        /** Not data of the table, so it must not be loaded in silence. */
        OTHER
    }

    private record Line(Role role, String text) {}

    private record Sample(List<Line> lines, List<String> columns, int footer) {}

    @ParameterizedTest
    @EnumSource
    void noLineIsLostInSilence(Tables format) throws IOException {
        int asked = 0;
        for (int seed = 0; seed < FILES; seed++) {
            Random random = new Random(seed * 7919L);
            Sample sample = generate(random);
            List<String> texts = sample.lines.stream().map(Line::text).toList();
            List<String> expected = random.nextBoolean() ? sample.columns : List.of();
            ReadOptions options = ReadOptions.defaults().withFooterLines(random.nextBoolean() ? sample.footer : 0);
            String story = "seed %d, expecting %s:%n%s%n".formatted(seed, expected, String.join("\n", texts));
            try {
                check(sample, Tables.read(Formats.read(format.save(folder, texts), options), expected), story);
            } catch (RunFailedException e) {
                assertThat(e).as(story).message().containsAnyOf("headerLine", "Every item was rejected");
                asked++;
            }
        }
        assertThat(asked).as("files that were refused").isLessThan(FILES / 5);
    }

    private static void check(Sample sample, Runs<Row> run, String story) {
        Set<Long> named = linesIn(run.result().notices());
        List<Long> rejected =
                run.result().rejections().stream().map(Rejection::line).toList();
        List<String> keys =
                run.items().stream().map(row -> String.valueOf(row.get(0))).toList();
        for (int i = 0; i < sample.lines.size(); i++) {
            Line line = sample.lines.get(i);
            long number = i + 1L;
            boolean accounted = rejected.contains(number)
                    || switch (line.role) {
                        case HEADER ->
                            run.items().stream()
                                    .allMatch(row -> row.header().names().containsAll(sample.columns));
                        case DATA -> keys.contains(line.text.split(",", -1)[0]);
                        case OTHER -> named.contains(number);
                    };
            assertThat(accounted)
                    .as("line %d of %s%s%n%s", number, story, run.texts(), run.result())
                    .isTrue();
        }
        assertThat(keys).as(story).doesNotHaveDuplicates();
    }

    private static Set<Long> linesIn(List<String> notices) {
        Set<Long> lines = new HashSet<>();
        for (Matcher list = LINES.matcher(String.join("\n", notices)); list.find(); ) {
            for (String range : list.group(1).split(", ", -1)) {
                String[] ends = range.split(" to ", -1);
                LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
                        .forEach(lines::add);
            }
        }
        return lines;
    }

    private static Sample generate(Random random) {
        List<Line> lines = new ArrayList<>();
        random.ints(0, TITLES.size())
                .distinct()
                .limit(random.nextInt(4))
                .forEach(i -> lines.add(new Line(Role.OTHER, TITLES.get(i))));
        String header = (random.nextBoolean() ? "sku,qty,name" : "Article no,Stock,Description")
                + (random.nextBoolean() ? "" : ",price");
        List<String> columns = List.of(header.split(",", -1));
        lines.add(new Line(Role.HEADER, header));
        long sum = addData(lines, columns.size(), random);
        int end = lines.size();
        switch (random.nextInt(4)) {
            case 0 ->
                lines.add(new Line(
                        Role.OTHER, (random.nextBoolean() ? "Total," : ",") + sum + ",".repeat(columns.size() - 2)));
            case 1 -> {
                for (String text : List.of("", "Shop,Town,Staff", "North,Bern,4", "South,Sion,7")) {
                    lines.add(new Line(Role.OTHER, text));
                }
            }
            default -> {}
        }
        if (random.nextInt(3) == 0) {
            lines.add(new Line(Role.OTHER, ""));
            lines.add(new Line(Role.OTHER, "Source: our own figures"));
        }
        long footer =
                lines.stream().skip(end).filter(line -> !line.text.isEmpty()).count();
        return new Sample(lines, columns, (int) footer);
    }

    /** Adds rows, some of them ragged, and returns the sum of their quantities. */
    private static long addData(List<Line> lines, int width, Random random) {
        boolean coded = random.nextBoolean();
        int count = 4 + random.nextInt(12);
        int widerFrom = random.nextInt(5) == 0 ? 1 + random.nextInt(count) : count;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            int quantity = 1 + random.nextInt(900);
            boolean unknown = i == widerFrom || random.nextInt(12) == 0;
            sum += unknown ? 0 : quantity;
            String text = (coded ? "a" + i : "item-" + (char) ('a' + i)) + "," + (unknown ? "n/a" : quantity);
            if (random.nextInt(12) > 0) {
                text += "," + WORDS.get(random.nextInt(WORDS.size()))
                        + (width == 3 ? "" : unknown ? ",soon" : "," + random.nextInt(90) + ".5")
                        + (i >= widerFrom ? ",checked" : "");
            }
            if (random.nextInt(10) == 0) {
                lines.add(new Line(Role.OTHER, ""));
            }
            lines.add(new Line(Role.DATA, text));
        }
        return sum;
    }
}
