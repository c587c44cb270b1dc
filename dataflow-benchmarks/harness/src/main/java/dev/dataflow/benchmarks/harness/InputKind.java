package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kind of file that the harness can write. */
interface InputKind {
    String ending();

    void write(Shape shape, Stream<List<@Nullable Object>> rows, OutputStream out) throws IOException;
}
