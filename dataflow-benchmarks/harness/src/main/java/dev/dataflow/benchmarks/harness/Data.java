package dev.dataflow.benchmarks.harness;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generated rows, of any number. */
record Data(Shape shape, List<Edit> edits) {
    static final Data ORDERS = of(Shape.ORDERS);
    static final Data SALES = of(Shape.SALES);
    static final Data PRODUCTS = of(Shape.PRODUCTS);

    static Data of(Shape shape) {
        return new Data(shape, List.of());
    }

    Data then(Edit edit) {
        return edit == Edit.NONE
                ? this
                : new Data(shape, Stream.concat(edits.stream(), Stream.of(edit)).toList());
    }

    Stream<List<@Nullable Object>> rows(long count) {
        Stream<List<@Nullable Object>> rows = LongStream.rangeClosed(1, count).mapToObj(shape::row);
        for (Edit edit : edits) {
            rows = edit.applyTo(rows);
        }
        return rows;
    }

    Digest digest(long count) {
        Digest digest = new Digest();
        rows(count).forEach(digest::add);
        return digest;
    }
}
