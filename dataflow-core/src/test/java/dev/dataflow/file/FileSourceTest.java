package dev.dataflow.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Checkpoint;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.csv.Csv;
import dev.dataflow.format.Runs;
import dev.dataflow.testing.RecordingJournal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSourceTest {
    @TempDir
    Path folder;

    @Test
    void twoStarsCrossAnyNumberOfFoldersButNoHiddenOne() throws IOException {
        for (String name : List.of("a.csv", "x/b.csv", "x/y/c.csv", ".dataflow/d.csv")) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), "");
        }

        assertThat(FileSource.glob(folder + "/**/*.csv").list().parts())
                .extracting(part -> Path.of(part.name()).getFileName().toString())
                .containsExactly("a.csv", "b.csv", "c.csv");
    }

    private final List<Item> written = new ArrayList<>();
    private RecordingJournal journal = new RecordingJournal();

    private ReadOptions options = ReadOptions.defaults();

    record Item(int id, @Nullable String text, BigDecimal price) {}

    private Result run(Path path, int failingId) {
        return DataflowBuilder.from(Csv.read(path, Item.class, options))
                .writer(new Writer<Item>() {
                    @Override
                    public void write(Item item) {
                        if (item.id() == failingId) {
                            throw new DataflowException("The target is gone.");
                        }
                        written.add(item);
                    }

                    @Override
                    public WriterTraits<Item> traits() throws Exception {
                        return Writer.super
                                .traits()
                                .withGuarantee(Guarantee.AT_LEAST_ONCE)
                                .withBatchSize(1);
                    }
                })
                .build()
                .run(RunOptions.defaults().withJournal(journal));
    }

    private Path gzip(String name, String text) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            out.write(text.getBytes(UTF_8));
        }
        return folder.resolve(name);
    }

    @Test
    void resumesAfterEveryRowOfEveryFile() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "\ufeffid,text,price\n1,\"x\r\ny\",1.5\n\nbad\n2,é,2\n");
        gzip("b.csv.gz", "Title\nprice;id;text\n3,5;3;\"u\nv\"\n1.234;4;w\n");
        Path both = Path.of(folder + "/*.csv*");
        run(both, 0);
        List<Item> all = List.copyOf(written);
        assertThat(all).extracting(item -> item.price().toString()).containsExactly("1.5", "2", "3.5", "1234");

        for (int id = 1; id <= 4; id++) {
            int failing = id;
            written.clear();
            journal = new RecordingJournal();
            assertThatThrownBy(() -> run(both, failing)).hasMessageContaining("target is gone");
            run(both, 0);

            assertThat(written).isEqualTo(all);
            assertThat(journal.rejections).singleElement().satisfies(rejection -> {
                assertThat(rejection.line()).isEqualTo(5);
                assertThat(rejection.reason()).contains("a.csv");
            });
        }
    }

    @Test
    void resumesAFreshCopyButNoChangedFile() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "id,text,price\n1,x,1\n2,y,2\n");
        FileTime modified = Files.getLastModifiedTime(file);
        assertThatThrownBy(() -> run(file, 2)).hasMessageContaining("target is gone");

        Files.setLastModifiedTime(Files.writeString(file, "id,text,price\n2,y,2\n1,x,1\n"), modified);
        assertThatThrownBy(() -> run(file, 0)).hasMessageContaining("has changed");

        Files.writeString(file, "id,text,price\n1,x,1\n2,y,2\n");
        run(file, 0);
        assertThat(written).extracting(Item::id).containsExactly(1, 2);
    }

    @Test
    void aReplayKeepsTheSpellingAndTakesOnlyCorrectedRows() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "id;text;price\n1;x;1,5\nx;y;1.234\n3;a;b;4\n4;z\n");
        List<Rejection> rejections = new ArrayList<>(run(file, 0).rejections());
        Files.delete(file);
        rejections.add(rejections.get(0).withItem(rejections.get(0).item().replace("\"x\"", "\"2\"")));
        rejections.add(rejections.get(1).withItem("{\"id\":3,\"text\":\"a;b\",\"price\":\"4\"}"));

        Result result = replay(rejections);

        assertThat(result.rejected()).isEqualTo(3);
        assertThat(written)
                .containsExactly(new Item(2, "y", new BigDecimal("1234")), new Item(3, "a;b", new BigDecimal("4")));
    }

    @Test
    void aFileThatShowsNoSpellingFollowsTheEarlierOnes() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "id;text;price\n1;x;1,5\n");
        Files.writeString(folder.resolve("b.csv"), "id;text;price\n2;y;1.234\n");
        Files.writeString(folder.resolve("c.csv"), "id;text;price\n3;z;1,234\n");

        run(folder.resolve("*.csv"), 0);

        assertThat(written).extracting(item -> item.price().toString()).containsExactly("1.5", "1234", "1.234");
    }

    @Test
    void aReplayOfFilesThatDifferedTakesNoAmbiguousNumber() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "id;text;price\n1;x;1.5\n");
        Files.writeString(folder.resolve("b.csv"), "id;text;price\n2;y;2,5\n?;y;1.234\n?;z;3,5\n");
        List<Rejection> corrected = run(folder.resolve("*.csv"), 0).rejections().stream()
                .map(rejection -> rejection.withItem(rejection.item().replace('?', '3')))
                .toList();

        assertThat(replay(corrected).rejections())
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("'1.234' is ambiguous");
        assertThat(written).containsExactly(new Item(3, "z", new BigDecimal("3.5")));
    }

    private Result replay(List<Rejection> rejections) {
        Checkpoint start = Checkpoint.inheriting(journal.last().settled());
        RecordingJournal replay = new RecordingJournal();
        // With a position, or this journal would forget the checkpoint.
        replay.checkpoints.add(new Checkpoint(start.counts(), "0:0", start.recovery(), null, start.settled()));
        written.clear();
        return DataflowBuilder.from(Csv.read(folder.resolve("gone.csv"), Item.class))
                .writer(written::add)
                .build()
                .replaying(rejections.iterator())
                .run(RunOptions.defaults().withJournal(replay));
    }

    @Test
    void saysWhatIsWrongWithTheSource() throws IOException {
        Path cut = gzip("cut.csv.gz", "id,text,price\n" + "1,x,1\n".repeat(100));
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 30));

        assertThatThrownBy(() -> run(cut, 0)).hasMessageContainingAll("cut.csv.gz", "cut short");
        assertThatThrownBy(() -> run(folder.resolve("no.csv"), 0)).hasMessageContainingAll("no.csv", "does not exist");
        assertThatThrownBy(() -> run(folder.resolve("*.tsv"), 0)).hasMessageContaining("matches *.tsv");
        assertThatThrownBy(() -> run(folder, 0)).hasMessageContaining("is a folder");
    }

    @Test
    void aShortRowIsReplayedOnlyOnceCorrectedWhateverTheOtherFilesWidth() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "id,name\n1,A\n2\n");
        Files.writeString(folder.resolve("b.csv"), "id,name,town\n3,C,X\n4,D\n");
        FileSource files = FileSource.glob(folder + "/*.csv");
        List<Rejection> stored = Runs.read(Csv.read(files)).result().rejections();
        List<Row> rows = new ArrayList<>();

        Result replay = DataflowBuilder.from(Csv.read(files))
                .writer(rows::add)
                .build()
                .replaying(List.of(stored.get(0).withItem(stored.get(0).item().replace("null", "\"B\"")), stored.get(1))
                        .iterator())
                .run();

        assertThat(rows).hasToString("[{id=2, name=B}]");
        assertThat(replay.rejections())
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("still lacks [town]");
    }

    @Test
    void joinedGzipMembersAreWholeOrCutShort() throws IOException {
        byte[] first = Files.readAllBytes(gzip("first.gz", "id\n1\n"));
        byte[] second = Files.readAllBytes(gzip("second.gz", "2\n"));
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(first);
        // With every optional part of a header: an extra field, a name, a comment and a checksum.
        joined.write(HexFormat.of().parseHex("1f8b081e000000000003" + "0200aabb" + "6100" + "6200" + "ffff"));
        joined.write(second, 10, second.length - 10);
        byte[] whole = joined.toByteArray();

        assertThat(unpacked(whole)).containsExactly("{id=1}", "{id=2}");
        assertThat(unpacked(Arrays.copyOf(whole, 512))).containsExactly("{id=1}", "{id=2}");
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            if (length != first.length) {
                assertThatThrownBy(() -> unpacked(cut)).hasMessageContaining("cut short");
            }
        }
        for (int at : new int[] {first.length, whole.length - 5, whole.length - 1, whole.length, whole.length + 9}) {
            byte[] damaged = Arrays.copyOf(whole, 512);
            damaged[at] ^= 1;
            assertThatThrownBy(() -> unpacked(damaged)).hasMessageContaining("damaged");
        }
    }

    private static List<String> unpacked(byte[] packed) {
        return Runs.read(Csv.read(FileSource.of("in.csv.gz", new ByteArrayInputStream(packed))))
                .texts();
    }

    @Test
    void whatAGlobPassesOverIsANotice() throws IOException {
        for (String name : List.of("a.csv", ".b.csv", "C.CSV", "other.txt")) {
            Files.writeString(folder.resolve(name), "id\n1\n");
        }
        Files.createSymbolicLink(folder.resolve("d.csv"), folder.resolve("unmounted"));
        Files.writeString(folder.resolve("e.csv"), "");

        Runs<Row> run = Runs.read(Csv.read(folder.resolve("*.csv")));

        assertThat(run.items()).hasSize(1);
        assertThat(run.result().notices())
                .satisfiesExactly(
                        notice -> assertThat(notice)
                                .contains(".b.csv", "C.CSV", "d.csv")
                                .doesNotContain("other.txt"),
                        notice -> assertThat(notice).contains("e.csv holds no rows"));
        assertThat(Runs.read(Csv.read(folder.resolve("a*.csv"))).result().notices())
                .isEmpty();
    }

    @Test
    void aDumpResumesAndReplays() throws IOException {
        Path file = Files.writeString(folder.resolve("dump.txt"), "1||a\\\nb||1\n?||\\N||2\n3||\"c||3\n4||\\|||4\n");
        options = options.withDelimiter("||").withQuote("none").withEscape("\\").withHeaders("id", "text", "price");
        assertThatThrownBy(() -> run(file, 3)).hasMessageContaining("target is gone");
        run(file, 0);

        assertThat(written).extracting(Item::text).containsExactly("a\nb", "\"c", "|");
        Rejection stored = journal.rejections.get(0);
        assertThat(stored.line()).isEqualTo(3);
        replay(List.of(stored.withItem(stored.item().replace('?', '2'))));
        assertThat(written).containsExactly(new Item(2, null, new BigDecimal("2")));
    }
}
