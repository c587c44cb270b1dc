package dev.dataflow.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;

/** What a reader gave. */
record Read<T>(List<T> items, Result result) {

    static <T> Read<T> all(Reader<T> reader) {
        List<T> items = new ArrayList<>();
        return new Read<>(
                items, DataflowBuilder.from(reader).writer(items::add).build().run());
    }

    static Read<Row> text(String csv) {
        return text(csv, ReadOptions.defaults());
    }

    static Read<Row> text(String csv, ReadOptions options) {
        return all(Csv.read(source(csv), options));
    }

    static <T> Read<T> text(String csv, Class<T> type) {
        return all(Csv.read(source(csv), type));
    }

    static FileSource source(String csv) {
        return FileSource.of("in.csv", new ByteArrayInputStream(csv.getBytes(UTF_8)));
    }

    String shown() {
        return items.toString();
    }

    List<Long> rejectedLines() {
        return result.rejections().stream().map(Rejection::line).toList();
    }
}
