package dev.dataflow.contracts;

import dev.dataflow.Reader;
import dev.dataflow.csv.Csv;
import dev.dataflow.test.ReaderContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The manual's example of a contract. */
class ArticleReaderTest extends ReaderContract<Article> {
    @TempDir
    Path folder;

    @Override
    protected void resetSource() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "id;name\n1;Tea\n2;Mug\n3;Pot\n");
    }

    @Override
    protected Reader<Article> newReader() {
        return Csv.read(folder.resolve("in.csv"), Article.class);
    }

    @Override
    protected List<Article> expectedItems() {
        return List.of(new Article(1, "Tea"), new Article(2, "Mug"), new Article(3, "Pot"));
    }

    @Override
    protected Optional<Executable> sourceLoss() {
        return Optional.of(() -> Files.delete(folder.resolve("in.csv")));
    }
}
