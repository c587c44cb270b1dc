package dev.dataflow.benchmarks.harness;

import dev.dataflow.benchmarks.harness.Case.Target;
import java.util.List;

/** The cases with tables as applications have them: generated ids, a unique key from the file, and foreign keys. */
final class SchemaCases {
    private static final long MILLION = 1_000_000;

    private SchemaCases() {}

    static List<Case> all() {
        return List.of(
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
                        Peers.springBatch(false, "--work.lines=true", "--work.chunk=2000"),
                        Floors.COPY_ORDERS));
    }

    private static Case sync(String name, Server server, Target target) {
        return new Case(
                name,
                server,
                MILLION,
                new Sync(),
                target,
                List.of(Product.type("import", false), Peers.springBatch(false), Floors.SYNC));
    }
}
