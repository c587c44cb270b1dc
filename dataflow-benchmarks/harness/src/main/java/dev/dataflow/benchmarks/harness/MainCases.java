package dev.dataflow.benchmarks.harness;

import dev.dataflow.benchmarks.harness.Case.Target;
import java.util.List;

/** What a user sees first: jobs from an application of their own, and then the built-in types. */
final class MainCases {
    private static final long MILLION = 1_000_000;
    private static final long SALES = 500_000;

    private MainCases() {}

    static List<Case> all() {
        Contestant sales = Product.importingSales();
        Contestant batch = Peers.springBatch();
        Contestant twoThreads = Peers.springBatchOnTwoThreads();
        Task load = new SaleLoad(Edit.NONE, false);
        return List.of(
                of("load", SALES, load, new Target(1.7, 1.2, false), sales, twoThreads, Floors.COPY_SALES_TWICE),
                of(
                        "upsert",
                        MILLION,
                        new SaleLoad(Edit.ONE_IN_100_CHANGED, true),
                        Target.times(3.5),
                        sales,
                        twoThreads,
                        Floors.UPSERT_SALES),
                broken("bad-fk-1", Edit.ONE_IN_100_ORPHANED),
                broken("bad-fk-10", Edit.ONE_IN_10_ORPHANED),
                broken("bad-fk-50", Edit.HALF_ORPHANED),
                broken("bad-unique", Edit.ONE_IN_10_REPEATED),
                broken("bad-check", Edit.ONE_IN_10_BROKEN),
                of("jobs", 10_000, new ManyJobs(true), Target.times(1), Product.queue(), Peers.dbScheduler()),
                transfer("transfer"),
                transfer("transfer-rows", "-o", "records=false"),
                of("command", 10, load, new Target(1, Double.POSITIVE_INFINITY, true), sales, batch),
                of(
                        "bare-load",
                        MILLION,
                        Load.of(Data.ORDERS),
                        Target.times(3),
                        Product.type("import"),
                        twoThreads,
                        Floors.COPY_IN),
                of(
                        "export",
                        MILLION,
                        ToFile.export(Data.ORDERS, FileKind.CSV),
                        Target.times(2.5),
                        Product.type("export"),
                        batch,
                        Floors.COPY_OUT),
                convert("csv-csv", FileKind.CSV, FileKind.CSV),
                convert("csv-jsonl", FileKind.CSV, FileKind.JSON_LINES),
                convert("jsonl-csv", FileKind.JSON_LINES, FileKind.CSV));
    }

    private static Case broken(String name, Edit edit) {
        return of(
                name,
                SALES,
                new SaleLoad(edit, false),
                Target.ofFloor(2),
                Product.importingSales(),
                Product.withCleanSales());
    }

    private static Case transfer(String name, String... more) {
        return of(
                name,
                MILLION,
                new Transfer(),
                new Target(4, 1.05, false),
                Product.executing(App.OWN_TYPES, "order-transfer", Edit.NONE, more),
                Peers.springBatch(),
                Floors.PIPE);
    }

    private static Case convert(String name, FileKind from, FileKind to) {
        return of(
                name,
                MILLION,
                new ToFile(Data.ORDERS, from, to),
                Target.times(1),
                Product.type("convert"),
                Peers.duckDb());
    }

    private static Case of(String name, long rows, Task task, Target target, Contestant... contestants) {
        return new Case(name, Server.POSTGRES, rows, task, target, List.of(contestants));
    }
}
