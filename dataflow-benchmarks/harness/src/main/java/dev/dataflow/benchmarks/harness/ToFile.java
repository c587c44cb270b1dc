package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;

/** The table, or else a CSV file, into a file. */
record ToFile(Data data, boolean fromTable, FileKind format) implements Task {
    static ToFile export(Data data, FileKind format) {
        return new ToFile(data, true, format);
    }

    static ToFile copy(Data data) {
        return new ToFile(data, false, FileKind.CSV);
    }

    @Override
    public Map<String, String> prepare(Arena arena) throws Exception {
        Path csv = arena.inputs.file(data, FileKind.CSV, arena.rows);
        if (!fromTable) {
            return Map.of("from", csv.toString(), "to", result(arena).toString());
        }
        arena.database.createOrders(data.shape());
        arena.database.fillOrders(csv);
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
