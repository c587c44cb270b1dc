package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Batch;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.SpareConnection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a batch beside the one before it, where the two have nothing to do with each other. */
final class SecondConnection implements BulkLoad.Overlap<TypedRow> {
    private final DatabaseAccess database;
    private final SpareConnection spare;
    private final TableLoad feed;
    private volatile @Nullable Seen latest;

    /** Spares the next batch a look at this one's rows. */
    private record Seen(Object firstItem, Optional<KeyHashes> keys) {}

    SecondConnection(DatabaseAccess database, SpareConnection spare, TableLoad feed) {
        this.database = database;
        this.spare = spare;
        this.feed = feed;
    }

    /** Takes note of a batch that is written in its turn. */
    void noteInTurn(Batch<?> batch, TypedBatch typed) {
        latest = new Seen(batch.items().get(0), typed.keysIfOverlapping());
    }

    @Override
    public boolean write(Batch<TypedRow> batch, Supplier<List<TypedRow>> earlier) throws Exception {
        Optional<KeyHashes> taken = keysOf(earlier.get());
        TypedBatch typed = new TypedBatch(batch.size(), batch.items()::get);
        Optional<KeyHashes> keys = typed.keysIfOverlapping();
        latest = new Seen(batch.items().get(0), keys);
        if (taken.isEmpty() || keys.isEmpty() || !keys.get().areApartFrom(taken.get()) || !spare.exists()) {
            return false;
        }
        return feed.writeIfUnaltered(batch, typed, database.connect(batch));
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<KeyHashes> keysOf(List<TypedRow> items) {
        Seen seen = latest;
        return seen != null && !items.isEmpty() && seen.firstItem == items.get(0)
                ? seen.keys
                : new TypedBatch(items.size(), items::get).keysIfOverlapping();
    }
}
