package dev.dataflow.benchmarks.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of a table. The first is its key, which counts from 1. */
record Shape(String name, List<Field> fields) {
    static final int CUSTOMER = 1;
    static final int QUANTITY = 2;
    /** In {@link #ORDER_LINES}. The columns before it are the order's. */
    static final int LINE_NO = 3;

    static final int CUSTOMERS = 10_000;
    static final int CATEGORIES = 200;
    static final int SUPPLIERS = 100_000;

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final Field ID = Field.of("id", Kind.WHOLE);

    static final Shape ORDERS = orders("orders", Field.LATIN, 4);
    static final Shape LONG_TEXT = orders("long-text", Field.LATIN, 1_500);
    static final Shape NON_LATIN = orders("non-latin", Field.OTHER_SCRIPTS, 4);
    static final Shape NARROW = new Shape("3-columns", ORDERS.fields.subList(0, 3));
    static final Shape WIDE = new Shape(
            "200-columns",
            IntStream.range(0, 200)
                    .mapToObj(i -> i == 0 ? ID : Field.of("c" + i, KINDS.get(i % KINDS.size())))
                    .toList());
    static final Shape PRODUCTS = products("products", "_id", "", "");
    static final Shape CODED_PRODUCTS = products("coded-products", "", "C-", "S-");
    static final Shape ORDER_LINES = new Shape(
            "order-lines",
            List.of(
                    Field.of("order_no", Kind.TEXT),
                    Field.name("customer", Field.LATIN),
                    Field.of("ordered_on", Kind.DATE),
                    Field.of("line_no", Kind.SMALL),
                    Field.reference("sku", "A-", 100_000),
                    Field.of("quantity", Kind.SMALL),
                    Field.of("price", Kind.DECIMAL)));
    static final Shape SALES = new Shape(
            "sales",
            List.of(
                    Field.of("reference", Kind.TEXT),
                    Field.reference("customer_id", "", CUSTOMERS),
                    Field.of("quantity", Kind.SMALL),
                    Field.name("product", Field.LATIN),
                    Field.of("price", Kind.DECIMAL),
                    Field.of("sold_on", Kind.DATE),
                    Field.note("note", Field.LATIN, 4)));
    static final Shape IDS = new Shape("ids", List.of(ID));

    private static Shape orders(String name, List<String> words, int noteLength) {
        return new Shape(
                name,
                List.of(
                        ID,
                        Field.name("customer", words),
                        Field.of("quantity", Kind.SMALL),
                        Field.of("price", Kind.DECIMAL),
                        Field.of("ordered_on", Kind.DATE),
                        Field.of("updated_at", Kind.TIME),
                        Field.of("paid", Kind.FLAG),
                        Field.note("note", words, noteLength)));
    }

    private static Shape products(String name, String suffix, String categoryPrefix, String supplierPrefix) {
        return new Shape(
                name,
                List.of(
                        Field.of("sku", Kind.TEXT),
                        Field.name("name", Field.LATIN),
                        Field.of("quantity", Kind.SMALL),
                        Field.of("price", Kind.DECIMAL),
                        Field.reference("category" + suffix, categoryPrefix, CATEGORIES),
                        Field.reference("supplier" + suffix, supplierPrefix, SUPPLIERS)));
    }

    List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** The same values for the same id, in every run. */
    List<@Nullable Object> row(long id) {
        SplittableRandom random = new SplittableRandom(id);
        List<@Nullable Object> row = new ArrayList<>(fields.size());
        row.add(id);
        fields.subList(1, fields.size()).forEach(field -> row.add(field.values().apply(random)));
        return row;
    }

    List<@Nullable Object> parse(List<@Nullable String> cells) {
        if (cells.size() != fields.size()) {
            throw new IllegalStateException("A row has %d cells instead of %d.".formatted(cells.size(), fields.size()));
        }
        List<@Nullable Object> row = new ArrayList<>(cells.size());
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            row.add(cell == null ? null : fields.get(i).kind().parse(cell));
        }
        return row;
    }
}
