package dev.dataflow.contracts;

import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.Writer;
import dev.dataflow.spring.batch.SpringBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.core.io.FileSystemResource;
import tools.jackson.databind.json.JsonMapper;

/** The transactional writer is in {@link DatabaseContracts}. */
class SpringBatchContractsTest {
    @Nested
    class FlatFileReading extends FileReaderContract {
        FlatFileReading() {
            super("in.csv");
        }

        @Override
        void write(String firstName) throws IOException {
            Files.writeString(file(), Article.CSV.replace("Tea", firstName));
        }

        @Override
        protected Reader<Article> newReader() {
            return SpringBatch.reader(new FlatFileItemReaderBuilder<Article>()
                    .name("in")
                    .resource(new FileSystemResource(file()))
                    .linesToSkip(1)
                    .delimited()
                    .names("id", "name")
                    .fieldSetMapper(
                            fields -> new Article(Integer.parseInt(fields.readString("id")), fields.readString("name")))
                    .build());
        }
    }

    @Nested
    class FlatFileWriting extends ArticleWriterContract {
        @TempDir
        Path folder;

        private Path file() {
            return folder.resolve("out.jsonl");
        }

        @Override
        protected void resetTarget() throws IOException {
            Files.writeString(file(), "");
        }

        @Override
        protected Writer<Article> newWriter() {
            return SpringBatch.writer(new FlatFileItemWriterBuilder<Article>()
                    .name("out")
                    .resource(new FileSystemResource(file()))
                    .lineAggregator(JsonMapper.shared()::writeValueAsString)
                    .build());
        }

        @Override
        protected List<Article> readTarget() throws IOException {
            return Files.readAllLines(file()).stream().map(Article::ofJson).toList();
        }

        @Override
        protected Guarantee guarantee() {
            return Guarantee.NEVER_RERUN;
        }
    }
}
