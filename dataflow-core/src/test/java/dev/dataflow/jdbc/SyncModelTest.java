package dev.dataflow.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Result;
import dev.dataflow.RowCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random syncs, edits by the application and undos, beside a model of the table. */
class SyncModelTest extends OnShops {
    private static final int SEEDS = Integer.getInteger("seeds", 2);
    private static final int STEPS = 14;
    private static final int KEYS = 10;
    private static final List<String> COLUMNS = List.of("sku", "price", "supplier", "stock", "active");
    private static final Map<String, String> DEFAULTS = Map.of("stock", "5", "active", "1");

    /** The columns that a job wrote; {@code before} is null for a new row, and {@code after} for a deleted one. */
    private record Change(long id, String sku, Map<String, String> before, Map<String, String> after) {}

    private record Done(FakeJob job, List<Change> changes) {}

    private final Map<Long, Map<String, String>> model = new TreeMap<>();
    private final List<Done> jobs = new ArrayList<>();
    private Random random;

    @ParameterizedTest
    @EnumSource
    void theTableIsAlwaysTheModels(Engine engine) {
        openShop(engine, 0);
        for (int seed = 0; seed < SEEDS; seed++) {
            random = new Random(1000L * seed + engine.name().hashCode());
            jobs.clear();
            for (int step = 0; step < STEPS; step++) {
                int choice = random.nextInt(10);
                if (choice < 4 || jobs.isEmpty()) {
                    sync(seed % 2 == 1);
                } else if (choice < 7) {
                    IntStream.range(0, 3).forEach(any -> edit());
                } else {
                    undo(jobs.get(Math.max(0, jobs.size() - 1 - random.nextInt(3))));
                }
                assertThat(lines("SELECT id, %s FROM products ORDER BY id".formatted(String.join(", ", COLUMNS))))
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(model.entrySet().stream()
                                .map(row -> row.getKey() + ","
                                        + COLUMNS.stream()
                                                .map(row.getValue()::get)
                                                .collect(joining(",")))
                                .toList());
            }
        }
        assertThat(workTables()).isEmpty();
    }

    private void sync(boolean marking) {
        String supplier = random.nextInt(5) == 0 ? "2" : "1";
        Map<String, String> prices = new LinkedHashMap<>();
        for (int i = 0; i < KEYS; i++) {
            prices.put(
                    anySku(), List.of("1", "1", "1", "2", "2", "3", "x", "9999").get(random.nextInt(8)));
        }
        JdbcWriter writer = sync().within("supplier", supplier)
                .allowingEmpty()
                .whenMissing(marking ? Missing.set("active", 0) : Missing.delete());
        // A job fails if all its items are rejected.
        prices.put("always" + supplier, "1");
        FakeJob job = new FakeJob(
                prices.entrySet().stream()
                        .map(line -> Map.of("sku", line.getKey(), "price", line.getValue()))
                        .toList(),
                writer);
        Result result = job.run();

        List<Change> changes = new ArrayList<>();
        long[] counts = new long[4];
        prices.forEach((sku, price) -> {
            Long id = idOf(sku);
            if (price.length() > 1
                    || price.equals("x")
                    || (id != null && !model.get(id).get("supplier").equals(supplier))) {
                return;
            }
            if (id == null) {
                counts[0]++;
                changes.add(
                        new Change(storedId(sku), sku, null, Map.of("sku", sku, "price", price, "supplier", supplier)));
            } else {
                Change change = update(id, marking ? Map.of("price", price, "active", "1") : Map.of("price", price));
                counts[change.after().isEmpty() ? 2 : 1]++;
                changes.add(change);
            }
        });
        model.forEach((id, row) -> {
            if (row.get("supplier").equals(supplier)
                    && !prices.containsKey(row.get("sku"))
                    && !(marking && row.get("active").equals("0"))) {
                counts[3]++;
                changes.add(
                        marking
                                ? update(id, Map.of("active", "0"))
                                : new Change(id, row.get("sku"), Map.copyOf(row), null));
            }
        });
        changes.removeIf(change -> Map.of().equals(change.after()));
        assertThat(result.rows()).isEqualTo(new RowCounts(counts[0], counts[1], counts[2], counts[3]));
        assertThat(result.rejected()).isEqualTo(prices.size() - counts[0] - counts[1] - counts[2]);
        done(job, changes);
    }

    private Change update(long id, Map<String, String> values) {
        Map<String, String> after = new HashMap<>(values);
        after.entrySet().removeAll(model.get(id).entrySet());
        Map<String, String> before = new HashMap<>(model.get(id));
        before.keySet().retainAll(after.keySet());
        return new Change(id, model.get(id).get("sku"), before, after);
    }

    private void undo(Done done) {

        List<Change> reversed = new ArrayList<>();
        for (Change change : done.changes()) {
            Map<String, String> now = model.get(change.id());
            boolean possible = change.after() == null
                    ? now == null && idOf(change.sku()) == null
                    : now != null
                            && now.get("sku").equals(change.sku())
                            && now.entrySet().containsAll(change.after().entrySet());
            if (possible) {
                reversed.add(new Change(
                        change.id(),
                        change.sku(),
                        change.before() == null ? Map.copyOf(now) : change.after(),
                        change.before()));
            }
        }
        FakeJob undo = done.job().undo();
        if (reversed.isEmpty() && !done.changes().isEmpty()) {
            assertThatThrownBy(undo::run).hasMessageContaining("Every item was rejected");
        } else {
            assertThat(undo.run().rejections()).hasSize(done.changes().size() - reversed.size());
            done(undo, reversed);
        }
    }

    private void done(FakeJob job, List<Change> changes) {
        assertThat(job.changes())
                .extracting(change -> change.key().values().iterator().next())
                .containsExactlyInAnyOrderElementsOf(
                        changes.stream().map(Change::sku).toList());
        changes.forEach(change -> set(change.id(), change.after()));
        jobs.add(new Done(job, changes));
    }

    private void edit() {
        String sku = anySku();
        Long id = idOf(sku);
        String column = List.of("price", "stock", "").get(random.nextInt(3));
        String value = String.valueOf(1 + random.nextInt(3));
        if (id == null) {
            db.execute("INSERT INTO products (sku, price) VALUES ('%s', %s)".formatted(sku, value));
            set(storedId(sku), Map.of("sku", sku, "price", value, "supplier", "1"));
        } else if (column.isEmpty()) {
            db.execute("DELETE FROM products WHERE id = " + id);
            set(id, null);
        } else {
            db.execute("UPDATE products SET %s = %s WHERE id = %d".formatted(column, value, id));
            set(id, Map.of(column, value));
        }
    }

    private void set(long id, Map<String, String> values) {
        if (values == null) {
            model.remove(id);
        } else {
            model.computeIfAbsent(id, any -> new HashMap<>(DEFAULTS)).putAll(values);
        }
    }

    private String anySku() {
        return "p" + random.nextInt(KEYS);
    }

    private Long idOf(String sku) {
        return model.keySet().stream()
                .filter(id -> model.get(id).get("sku").equals(sku))
                .findAny()
                .orElse(null);
    }

    /** The database chooses a new row's id. */
    private long storedId(String sku) {
        return Long.parseLong(
                lines("SELECT id FROM products WHERE sku = '%s'".formatted(sku)).get(0));
    }
}
