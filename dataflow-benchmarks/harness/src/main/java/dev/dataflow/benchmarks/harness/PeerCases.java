package dev.dataflow.benchmarks.harness;

import dev.dataflow.benchmarks.harness.Case.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The cases with a target. Those named {@code -own} have records and a step, in the product and the peers alike. */
final class PeerCases {
    private static final long MILLION = 1_000_000;

    /** Spring Batch writes a chunk with a refused row again row by row, so here large chunks are its worst choice. */
    private static final String[] SKIPPING = {"--work.skip=true", "--work.chunk=40"};

    private PeerCases() {}

    static List<Case> all() {
        List<Case> cases = new ArrayList<>(withRows(false));
        cases.addAll(withRows(true));
        cases.addAll(SchemaCases.all());
        cases.add(new Case(
                "jobs",
                Server.POSTGRES,
                50_000,
                new EmptyJobs(),
                Target.times(3),
                List.of(Product.queue(), Peers.dbScheduler(), Floors.BATCHED_JOBS)));
        cases.addAll(ShipperCases.all());
        return cases;
    }

    private static List<Case> withRows(boolean own) {
        String suffix = own ? "-own" : "";
        Contestant importing = Product.type("import", own);
        Contestant batch = Peers.springBatch(own);
        Load load = Load.of(Data.ORDERS);
        // The table holds what the step makes of the rows, or every row would count as changed.
        Data existing = Data.ORDERS.then(importing.step());
        Function<Edit, Task> upsert = edit -> new Load(existing.then(edit), FileKind.CSV, existing);
        return List.of(
                new Case(
                        "load" + suffix,
                        Server.POSTGRES,
                        MILLION,
                        load,
                        new Target(3, 1.15, false),
                        List.of(importing, batch, Floors.COPY_IN)),
                new Case(
                        "load-broken" + suffix,
                        Server.POSTGRES,
                        MILLION,
                        Load.of(Data.ORDERS.then(Edit.ONE_IN_1000_BROKEN)),
                        Target.times(10),
                        List.of(importing, Peers.springBatch(own, SKIPPING))),
                new Case(
                        "upsert-all" + suffix,
                        Server.POSTGRES,
                        MILLION,
                        upsert.apply(Edit.ALL_CHANGED),
                        Target.times(2),
                        List.of(importing, batch, Floors.UPSERT_ALL)),
                new Case(
                        "upsert-little" + suffix,
                        Server.POSTGRES,
                        MILLION,
                        upsert.apply(Edit.ONE_IN_100_CHANGED),
                        Target.times(3),
                        List.of(importing, batch, Floors.UPSERT_CHANGED)),
                new Case(
                        "upsert-none" + suffix,
                        Server.POSTGRES,
                        MILLION,
                        upsert.apply(Edit.NONE),
                        Target.times(3),
                        List.of(importing, batch, Floors.UPSERT_CHANGED)),
                new Case(
                        "export" + suffix,
                        Server.POSTGRES,
                        MILLION,
                        ToFile.export(Data.ORDERS, FileKind.CSV),
                        Target.times(2.5),
                        List.of(Product.type("export", own), batch, Floors.COPY_OUT)),
                new Case(
                        "copy" + suffix,
                        Server.POSTGRES,
                        MILLION,
                        ToFile.copy(Data.ORDERS),
                        Target.times(2),
                        List.of(Product.type("convert", own), Peers.easyBatch(own), batch)),
                new Case(
                        "command" + suffix,
                        Server.POSTGRES,
                        10,
                        load,
                        new Target(1, Double.POSITIVE_INFINITY, true),
                        List.of(importing, batch)),
                new Case(
                        "mariadb" + suffix,
                        Server.MARIADB,
                        MILLION,
                        load,
                        Target.times(2),
                        List.of(importing, batch, Floors.LOAD_DATA)),
                new Case(
                        "sqlite" + suffix,
                        Server.SQLITE,
                        MILLION,
                        load,
                        Target.times(2),
                        List.of(importing, batch, Floors.SQLITE_IMPORT)));
    }
}
