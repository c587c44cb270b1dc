package dev.dataflow.contracts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** For a reader of one file. */
abstract class FileReaderContract extends ArticleReaderContract {
    @TempDir
    Path folder;

    private final String name;

    FileReaderContract(String name) {
        this.name = name;
    }

    Path file() {
        return folder.resolve(name);
    }

    /** Writes the file, with this name for the first article. */
    abstract void write(String firstName) throws IOException;

    @Override
    protected void resetSource() throws IOException {
        write("Tea");
    }

    @Override
    protected Optional<Executable> sourceChange() {
        return Optional.of(() -> write("Mug"));
    }

    @Override
    protected Optional<Executable> sourceLoss() {
        return Optional.of(() -> Files.delete(file()));
    }
}
