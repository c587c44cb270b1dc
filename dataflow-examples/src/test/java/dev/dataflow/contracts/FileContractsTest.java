package dev.dataflow.contracts;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Guarantee;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.json.Json;
import dev.dataflow.json.JsonLines;
import dev.dataflow.staging.Staging;
import dev.dataflow.xlsx.Xlsx;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

class FileContractsTest {
    @Nested
    class CsvReading extends FileReaderContract {
        CsvReading() {
            super("in.csv");
        }

        @Override
        void write(String firstName) throws IOException {
            Files.writeString(file(), Article.CSV.replace("Tea", firstName));
        }

        @Override
        protected Reader<Article> newReader() {
            return Csv.read(file(), Article.class);
        }
    }

    @Nested
    class GzipReading extends FileReaderContract {
        GzipReading() {
            super("in.csv.gz");
        }

        @Override
        void write(String firstName) throws IOException {
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file()))) {
                out.write(Article.CSV.replace("Tea", firstName).getBytes(StandardCharsets.UTF_8));
            }
        }

        @Override
        protected Reader<Article> newReader() {
            return Csv.read(file(), Article.class);
        }
    }

    @Nested
    class JsonReading extends FileReaderContract {
        JsonReading() {
            super("in.json");
        }

        @Override
        void write(String firstName) throws IOException {
            Files.writeString(file(), Article.JSON.toString().replace("Tea", firstName));
        }

        @Override
        protected Reader<Article> newReader() {
            return Json.read(file(), Article.class);
        }
    }

    @Nested
    class JsonLinesReading extends FileReaderContract {
        JsonLinesReading() {
            super("in.jsonl");
        }

        @Override
        void write(String firstName) throws IOException {
            Files.writeString(file(), String.join("\n", Article.JSON).replace("Tea", firstName));
        }

        @Override
        protected Reader<Article> newReader() {
            return JsonLines.read(file(), Article.class);
        }
    }

    @Nested
    class XlsxReading extends FileReaderContract {
        XlsxReading() {
            super("in.xlsx");
        }

        @Override
        void write(String firstName) throws IOException {
            Header header = Header.of("id", "name");
            DataflowBuilder.from(List.of(
                            header.row(1, firstName),
                            header.row("many", "Bad"),
                            header.row(2, Article.ALL.get(1).name()),
                            header.row(3, "Pot")))
                    .writer(Xlsx.write(file()))
                    .run();
        }

        @Override
        protected Reader<Article> newReader() {
            return Xlsx.read(file(), Article.class);
        }
    }

    @Nested
    class StagingReading extends FileReaderContract {
        StagingReading() {
            super("in.csv");
        }

        @Override
        void write(String firstName) throws IOException {
            Files.writeString(file(), Article.CSV.replace("Tea", firstName));
        }

        @Override
        protected Reader<Article> newReader() {
            return Staging.of("articles", Csv.read(file())).read(Article.class, "SELECT id, name FROM articles");
        }

        @Override
        protected boolean resumes() {
            return false;
        }

        @Override
        protected Optional<Executable> sourceChange() {
            return Optional.empty();
        }
    }

    @Nested
    class DropFolderReading extends ArticleReaderContract {
        @TempDir
        Path parent;

        Path folder() {
            return parent.resolve("drop");
        }

        @Override
        protected void resetSource() throws IOException {
            FileSystemUtils.deleteRecursively(folder());
            Files.createDirectory(folder());
            drop("a.csv", Article.CSV.replace("3,Pot\n", ""), 1);
            drop("b.jsonl", Article.JSON.get(3), 2);
        }

        private void drop(String name, String content, int order) throws IOException {
            Files.setLastModifiedTime(
                    Files.writeString(folder().resolve(name), content), FileTime.fromMillis(order * 1_000L));
        }

        @Override
        protected Reader<Article> newReader() {
            return DropFolder.at(folder()).quietFor(Duration.ZERO).read(Article.class);
        }

        @Override
        protected Optional<Executable> sourceChange() {
            return Optional.of(() -> {
                try (Stream<Path> files = Files.walk(folder())) {
                    Files.writeString(
                            files.filter(file -> file.toString().endsWith("a.csv"))
                                    .findAny()
                                    .orElseThrow(),
                            Article.CSV);
                }
            });
        }

        @Override
        protected Optional<Executable> sourceLoss() {
            return Optional.of(() -> FileSystemUtils.deleteRecursively(folder()));
        }
    }

    @Nested
    class StagedDropFolderReading extends DropFolderReading {
        @Override
        protected Reader<Article> newReader() {
            return Staging.of("articles", super.newReader()).read(Article.class, "SELECT id, name FROM articles");
        }

        @Override
        protected boolean resumes() {
            return false;
        }

        @Override
        protected Optional<Executable> sourceChange() {
            return Optional.empty();
        }
    }

    @Nested
    class CsvWriting extends FileWriterContract {
        CsvWriting() {
            super("out.csv", Csv::write, file -> Csv.read(file, Article.class));
        }
    }

    @Nested
    class JsonWriting extends FileWriterContract {
        JsonWriting() {
            super("out.json", Json::write, file -> Json.read(file, Article.class));
        }
    }

    @Nested
    class JsonLinesWriting extends FileWriterContract {
        JsonLinesWriting() {
            super("out.jsonl", JsonLines::write, file -> JsonLines.read(file, Article.class));
        }
    }

    @Nested
    class XlsxWriting extends FileWriterContract {
        XlsxWriting() {
            super("out.xlsx", Xlsx::write, file -> Xlsx.read(file, Article.class));
        }

        @Override
        protected Optional<Article> refusedItem() {
            return Optional.of(new Article(9, "longer than a cell".repeat(2_000)));
        }
    }

    @Nested
    class CsvAppending extends FileWriterContract {
        CsvAppending() {
            super(
                    "out.csv",
                    file -> Csv.write(file, WriteOptions.defaults().withAppend(true)),
                    file -> Csv.read(file, Article.class));
        }

        @Override
        protected void resetTarget() throws IOException {
            Files.writeString(file(), "id,name\n");
        }
    }

    abstract static class FileWriterContract extends ArticleWriterContract {
        @TempDir
        Path folder;

        private final String name;
        private final Function<Path, Writer<Object>> writers;
        private final Function<Path, Reader<Article>> readers;

        FileWriterContract(
                String name, Function<Path, Writer<Object>> writers, Function<Path, Reader<Article>> readers) {
            this.name = name;
            this.writers = writers;
            this.readers = readers;
        }

        Path file() {
            return folder.resolve(name);
        }

        @Override
        protected void resetTarget() throws IOException {
            DataflowBuilder.from(List.of(new Article(7, "Old")))
                    .writer(newWriter())
                    .run();
        }

        @Override
        protected Writer<Object> newWriter() {
            return writers.apply(file());
        }

        @Override
        protected List<Article> readTarget() {
            return Article.readFrom(readers.apply(file()));
        }

        @Override
        protected Guarantee guarantee() {
            return Guarantee.ALL_OR_NOTHING;
        }
    }
}
