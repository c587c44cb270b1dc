package dev.dataflow.format;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Result;
import dev.dataflow.Writer;
import java.util.ArrayList;
import java.util.List;

/** What a reader gave, with the result of its run. */
public record Runs<T>(List<T> items, Result result) {

    public static <T> Runs<T> read(Reader<T> reader) {
        List<T> items = new ArrayList<>();
        return new Runs<>(items, DataflowBuilder.from(reader).writer(items::add).run());
    }

    public static Result write(Writer<Object> writer, Object... items) {
        return DataflowBuilder.from(List.of(items)).writer(writer).run();
    }

    public List<String> texts() {
        return items.stream().map(String::valueOf).toList();
    }

    /** Each rejection as its line and its reason. */
    public List<String> rejections() {
        return result.rejections().stream()
                .map(rejection -> rejection.line() + ": " + rejection.reason())
                .toList();
    }
}
