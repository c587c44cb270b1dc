package dev.dataflow.benchmarks.harness;

import dev.dataflow.benchmarks.harness.Case.Target;
import java.util.List;
import java.util.stream.Stream;

/** The other cases that have a peer or a floor. */
final class MoreCases {
    private static final long MILLION = 1_000_000;

    private MoreCases() {}

    static List<Case> all() {
        Task load = Load.of(Data.ORDERS);
        Contestant importing = Product.type("import");
        List<Case> tables = List.of(
                new Case(
                        "upsert-all",
                        Server.POSTGRES,
                        MILLION,
                        new SaleLoad(Edit.ALL_CHANGED, true),
                        Target.NONE,
                        List.of(Product.importingSales(), Peers.springBatchOnTwoThreads(), Floors.UPSERT_SALES)),
                new Case(
                        "mariadb",
                        Server.MARIADB,
                        MILLION,
                        load,
                        Target.times(2),
                        List.of(importing, Peers.springBatchOnTwoThreads(), Floors.LOAD_DATA)),
                new Case(
                        "sqlite",
                        Server.SQLITE,
                        MILLION,
                        load,
                        Target.times(2),
                        List.of(importing, Peers.springBatch(), Floors.SQLITE_IMPORT)),
                new Case(
                        "lookups",
                        Server.POSTGRES,
                        MILLION,
                        new LookupLoad(),
                        Target.ofFloor(1.2),
                        List.of(
                                Product.executing(App.OWN_TYPES, "product-import", Edit.NONE, "-o", "ids=false"),
                                Product.withIdsGiven())),
                orders("orders", FileKind.CSV),
                orders("orders-json", new NestedOrders()),
                orders("orders-upsert", FileKind.CSV, "-o", "key=order_no"),
                sync("sync", Server.POSTGRES, new Target(3, 1.25, false)),
                sync("sync-mariadb", Server.MARIADB, Target.NONE),
                sync("sync-sqlite", Server.SQLITE, Target.NONE));
        return Stream.concat(tables.stream(), ShipperCases.all().stream()).toList();
    }

    private static Case orders(String name, InputKind format, String... more) {
        return new Case(
                name,
                Server.POSTGRES,
                MILLION,
                new OrderLoad(format),
                more.length == 0 ? Target.ofFloor(1.3) : Target.NONE,
                List.of(
                        Product.executing(App.OWN_TYPES, "order-import", Edit.NONE, more),
                        Peers.springBatch("--work.lines=true", "--work.chunk=2000"),
                        Floors.COPY_ORDERS));
    }

    private static Case sync(String name, Server server, Target target) {
        return new Case(
                name,
                server,
                MILLION,
                new Sync(),
                target,
                List.of(Product.type("import"), Peers.springBatch(), Floors.SYNC));
    }
}
