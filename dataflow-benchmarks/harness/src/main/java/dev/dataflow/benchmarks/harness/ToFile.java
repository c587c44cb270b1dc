package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** @param from the kind of file that is read; null for the table */
record ToFile(Data data, @Nullable FileKind from, FileKind format) implements Task {
    static ToFile export(Data data, FileKind format) {
        return new ToFile(data, null, format);
    }

    static ToFile copy(Data data) {
        return new ToFile(data, FileKind.CSV, FileKind.CSV);
    }

    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        if (from != null) {
            return Map.of(
                    "from",
                    arena.inputs.file(data, from, arena.rows).toString(),
                    "to",
                    result(arena).toString());
        }
        arena.database.createOrders(data.shape());
        arena.database.fill("orders", data.shape(), arena.inputs.file(data, FileKind.CSV, arena.rows));
        return Map.of("table", "orders", "to", result(arena).toString());
    }

    @Override
    public void check(Arena arena, Edit step) throws IOException, SQLException {
        Digest digest = new Digest();
        try (InputStream in = Files.newInputStream(result(arena))) {
            format.read(data.shape(), in, cells -> digest.add(data.shape().parse(cells)));
        }
        digest.require(arena.inputs.digest(data.then(step), arena.rows));
        Files.delete(result(arena));
        arena.database.execute("DROP TABLE IF EXISTS orders");
    }

    private Path result(Arena arena) {
        return arena.folder.resolve("result" + format.ending());
    }
}
