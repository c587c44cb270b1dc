package dev.dataflow.jdbc.internal.load;

import dev.dataflow.Batch;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.SpareConnection;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.relation.IdReservation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Writes a batch beside the one before it, where the two have nothing to do with each other. Rows still get their ids in order. */
final class SecondConnection implements BulkLoad.Overlap<TypedRow> {
    /** A smaller batch is as a rule the last, and not worth a look at the sequence. */
    private static final int FEWEST_TO_RESERVE = 100;

    private static final int PATIENCE_SECONDS = 5;
    private static final int MOST_KNOWN = 3;

    private final DatabaseAccess database;
    private final SpareConnection spare;
    private final TableLoad feed;
    private final IdReservation reservation;
    private final Deque<Known> latest = new ArrayDeque<>();

    /** What is known of a batch, for its next try and for the next batch. */
    private record Known(
            Object firstItem, Optional<TypedBatch.Keys> keys, CompletableFuture<Optional<TypedBatch.Ids>> ids) {}

    SecondConnection(DatabaseAccess database, SpareConnection spare, TableLoad feed, TableDefinition table) {
        this.database = database;
        this.spare = spare;
        this.feed = feed;
        this.reservation = new IdReservation(table);
    }

    /** Lets the next batch be written beside this one. */
    void prepareInTurn(Batch<TypedRow> batch, TypedBatch typed, Connection connection) throws SQLException {
        Known known = known(batch.items(), () -> typed);
        if (!typed.isCounted()
                || known.keys.isEmpty()
                || batch.size() < FEWEST_TO_RESERVE
                || !number(known, typed, connection)) {
            known.ids.complete(Optional.empty());
        }
    }

    @Override
    public boolean write(Batch<TypedRow> batch, BulkLoad.Earlier<TypedRow> earlier) throws Exception {
        List<TypedRow> before = earlier.items();
        if (before.isEmpty()) {
            return false;
        }
        TypedBatch typed = new TypedBatch(batch.size(), batch.items()::get);
        Known other = known(before, () -> new TypedBatch(before.size(), before::get));
        Known own = known(batch.items(), () -> typed);
        if (other.keys.isEmpty() || own.keys.isEmpty() || !own.keys.get().areApartFrom(other.keys.get())) {
            return false;
        }
        // Before the transaction begins, so that its clock is later than the other's.
        boolean reserved = other.ids.get(PATIENCE_SECONDS, TimeUnit.SECONDS).isPresent();
        boolean reserves =
                typed.isCounted() && typed.anyLoad().orElseThrow().key().isEmpty();
        if ((reserves && !reserved) || !spare.exists()) {
            return false;
        }
        Connection connection = database.connect(batch);
        if (!feed.lockUnaltered(connection, typed) || (reserves && !number(own, typed, connection))) {
            return false;
        }
        own.ids.complete(Optional.empty());
        // An upsert knows only at its end which rows are new.
        typed.turn = typed.isCounted() ? earlier::awaitCommit : typed.turn;
        feed.write(batch, typed, connection);
        return true;
    }

    /** A batch that is written again keeps its ids, since the next may have drawn its own by then. */
    private boolean number(Known known, TypedBatch typed, Connection connection) throws SQLException {
        if (!known.ids.isDone()) {
            reservation.reserve(connection, typed);
            known.ids.complete(Optional.ofNullable(typed.ids));
        } else if (reservation.fits(typed)) {
            typed.ids = known.ids.join().orElse(null);
        }
        return typed.ids != null;
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized Known known(List<TypedRow> items, Supplier<TypedBatch> typed) {
        for (Known known : latest) {
            if (known.firstItem == items.get(0)) {
                return known;
            }
        }
        if (latest.size() == MOST_KNOWN) {
            latest.remove();
        }
        latest.add(new Known(items.get(0), typed.get().keysIfOverlapping(), new CompletableFuture<>()));
        return latest.getLast();
    }
}
