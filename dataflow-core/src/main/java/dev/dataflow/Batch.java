package dev.dataflow;

import dev.dataflow.internal.Faults;
import dev.dataflow.internal.commit.BatchTransaction;
import dev.dataflow.internal.engine.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import javax.sql.DataSource;

/**
 * The items that a writer is given at once, in order and never none. It is valid only during {@link Writer#writeAll}.
 *
 * @param <T> the type of the items
 */
public final class Batch<T> {
    private final List<T> items;
    private final IntFunction<Claim> claims;
    private final BatchTransaction transaction;
    private int attempted;

    /** What an item of a batch stands for: the whole of an outcome, or one part of it inside a collection writer. */
    public record Claim(Outcome outcome, int writer, String part) {}

    public Batch(List<T> items, IntFunction<Claim> claims, BatchTransaction transaction) {
        this.items = Collections.unmodifiableList(items);
        this.claims = claims;
        this.transaction = transaction;
    }

    public List<T> items() {
        return items;
    }

    public int size() {
        return items.size();
    }

    /** Refuses the item at this index of {@link #items}, which the writer then must not write. */
    public void reject(int index, String reason) {
        Claim claim = claims.apply(index);
        claim.outcome().refuse(claim.part(), reason);
    }

    /** As {@link #reject}, for an item that refers to a row which does not exist yet. See {@link Writer#upsertKeys}. */
    public void rejectForMissingParent(int index, String reason) {
        reject(index, reason);
        claims.apply(index).outcome().lacksParent = true;
    }

    /** Counts the item at this index as filtered: the target has dropped it on purpose, as a trigger may. */
    public void filter(int index) {
        Claim claim = claims.apply(index);
        // An item of which only a part was dropped has still been written.
        claim.outcome().droppedByTarget |= claim.part().isEmpty();
    }

    /**
     * Refuses the item at this index if the failure is the item's fault.
     *
     * @throws Exception the failure itself, if it is a fault of the target
     */
    public void rejectOrThrow(int index, Exception failure) throws Exception {
        if (!Faults.rejectsInWriter(failure)) {
            throw failure;
        }
        reject(index, Faults.describe(failure));
    }

    /** Whether the failure is the fault of an item's data, so that other items could still be written. */
    public static boolean isItemFault(Exception failure) {
        return Faults.rejectsInWriter(failure);
    }

    /**
     * This batch's transaction on the data source, which the engine commits or rolls back and closes. On the job
     * store's own data source it is the transaction that holds the checkpoint.
     */
    public Connection connection(DataSource dataSource) throws SQLException {
        return transaction.connection(dataSource);
    }

    public Claim claim(int index) {
        return claims.apply(index);
    }

    /** A batch in the same transaction, for a writer that hands items on to another. */
    public <U> Batch<U> derive(List<U> others, List<Claim> theirClaims) {
        return new Batch<>(others, theirClaims::get, transaction);
    }

    /** How many items {@link #writeEach} had dealt with when it ended. */
    public int attempted() {
        return attempted;
    }

    void writeEach(Writer<? super T> writer) throws Exception {
        for (; attempted < items.size(); attempted++) {
            try {
                writer.write(items.get(attempted));
            } catch (Exception failure) {
                rejectOrThrow(attempted, failure);
            }
        }
    }

    static <T> void writeAlone(List<T> items, Writer<T> writer) throws Exception {
        List<Outcome> outcomes = new ArrayList<>();
        items.forEach(item -> outcomes.add(Outcome.standIn()));
        try (BatchTransaction transaction = new BatchTransaction(Journal.inMemory())) {
            writer.writeAll(new Batch<>(items, index -> new Claim(outcomes.get(index), 0, ""), transaction));
            transaction.commit(Checkpoint.START, List.of());
        }
        for (Outcome outcome : outcomes) {
            if (outcome.isRefused()) {
                throw new RejectedItemException(outcome.reason());
            }
        }
    }
}
