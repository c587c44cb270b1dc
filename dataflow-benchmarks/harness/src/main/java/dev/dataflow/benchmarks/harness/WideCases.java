package dev.dataflow.benchmarks.harness;

import java.util.ArrayList;
import java.util.List;

/** Other shapes and features, for the product alone. Each names its smaller size, and also runs at ten times that. */
final class WideCases {
    private static final long USUAL = 100_000;

    private WideCases() {}

    static List<Case> all() {
        Contestant importing = Product.type("import");
        Contestant exporting = Product.type("export");
        Task load = Load.of(Data.ORDERS);
        Task filter = ToFile.copy(Data.ORDERS.then(Edit.ONE_IN_1000_BROKEN));
        List<Case> cases = new ArrayList<>();
        for (Both both : List.of(
                new Both("200-columns", Shape.WIDE, FileKind.CSV, 10_000),
                new Both("3-columns", Shape.NARROW, FileKind.CSV, USUAL),
                new Both("long-text", Shape.LONG_TEXT, FileKind.CSV, 2_000),
                new Both("non-latin", Shape.NON_LATIN, FileKind.CSV, USUAL),
                new Both("json-lines", Shape.ORDERS, FileKind.JSON_LINES, USUAL),
                new Both("xlsx", Shape.ORDERS, FileKind.XLSX, 50_000),
                new Both("gzip", Shape.ORDERS, FileKind.GZIP, USUAL),
                new Both("ten-million", Shape.ORDERS, FileKind.CSV, 1_000_000))) {
            Data data = Data.of(both.shape);
            cases.add(of(both.name + "-load", both.rows, new Load(data, both.format, null), importing));
            cases.add(of(both.name + "-export", both.rows, ToFile.export(data, both.format), exporting));
        }
        cases.addAll(List.of(
                of("all-quoted", USUAL, new Load(Data.ORDERS, FileKind.ALL_QUOTED, null), importing),
                of("local-spelling", USUAL, new Load(Data.ORDERS, FileKind.LOCAL, null), importing),
                of(
                        "staging",
                        USUAL,
                        ToFile.copy(Data.ORDERS),
                        Product.executing(
                                App.EXAMPLES, "convert", Edit.NONE, "-o", "sql=SELECT * FROM input ORDER BY customer")),
                of(
                        "sparse-json-upsert",
                        USUAL,
                        new Load(Data.ORDERS.then(Edit.ALL_CHANGED), FileKind.SPARSE_JSON_LINES, Data.ORDERS),
                        importing),
                of("yaml-load", USUAL, load, pipeline("yaml-load", Edit.NONE)),
                of("web-load", USUAL, load, Product.throughWeb("import")),
                of("jpa", 20_000, load, Product.persisting()),
                of("replay", 5_000, Load.of(Data.ORDERS.then(Edit.HALF_BROKEN)), Product.replaying()),
                of("schedules", 1_000, new ManyJobs(false), Product.schedules()),
                of("far-load", USUAL, load, Product.afar("import")),
                of(
                        "far-upsert",
                        USUAL,
                        new Load(Data.ORDERS.then(Edit.ALL_CHANGED), FileKind.CSV, Data.ORDERS),
                        Product.afar("import")),
                of("far-export", USUAL, ToFile.export(Data.ORDERS, FileKind.CSV), Product.afar("export")),
                of("filter-java", USUAL, filter, Product.executing(App.OWN_TYPES, "java-filter", Edit.WITHOUT_BROKEN)),
                of("filter-yaml", USUAL, filter, pipeline("yaml-filter", Edit.WITHOUT_BROKEN)),
                of("http", 2_000, ToFile.copy(Data.ORDERS), Product.lookingUp())));
        return cases;
    }

    private static Contestant pipeline(String name, Edit step) {
        return Product.executing(
                App.OWN_TYPES, name, step, "--dataflow.pipelines.locations=" + App.BENCHMARKS.resolve("pipelines"));
    }

    /** A shape and a format that are both loaded and exported. */
    private record Both(String name, Shape shape, FileKind format, long rows) {}

    private static Case of(String name, long rows, Task task, Contestant product) {
        return new Case(name, Server.POSTGRES, rows, task, null, List.of(product));
    }
}
