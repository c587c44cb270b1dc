package dev.dataflow.internal.commit;

import dev.dataflow.Batch;
import dev.dataflow.Checkpoint;
import dev.dataflow.Journal;
import dev.dataflow.Origin;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RowCounts;
import dev.dataflow.Writer;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.ReplayRoute;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** A batch as one writer sees it: passes what the writer says of each item on to the item's {@link Outcome}. */
public final class WriterBatch<T> implements Batch<T> {
    private final List<T> items;
    private final IntFunction<Subject> subjects;
    private final WriterPlace writer;
    private final BatchTransaction transaction;

    /** The items that are known to be written or refused, even if the writer then throws. */
    private final BitSet done = new BitSet();

    /** What an item stands for: the whole of an outcome, or an element of it, named by a dotted path. */
    record Subject(Outcome outcome, String part) {}

    WriterBatch(List<T> items, IntFunction<Subject> subjects, WriterPlace writer, BatchTransaction transaction) {
        this.items = Collections.unmodifiableList(items);
        this.subjects = subjects;
        this.writer = writer;
        this.transaction = transaction;
    }

    /** Writes one item in a transaction of its own, for a caller outside a dataflow. */
    public static <T> void writeAlone(T item, Writer<T> writer) throws Exception {
        Outcome outcome = new Outcome(0, item, Origin.UNKNOWN, null);
        try (BatchTransaction transaction = new BatchTransaction(Journal.inMemory())) {
            WriterPlace place = new WriterPlace("writer", 0, 0, 0, List.of());
            writer.writeAll(new WriterBatch<>(List.of(item), index -> new Subject(outcome, ""), place, transaction));
            if (outcome.isRefused()) {
                throw new RejectedItemException(outcome.reason());
            }
            transaction.commit(Checkpoint.START, List.of(), null);
        }
    }

    @Override
    public List<T> items() {
        return items;
    }

    @Override
    public void reject(int index, String reason, Cause cause) {
        Subject subject = subjects.apply(index);
        subject.outcome.refuse(writer, subject.part, reason, cause);
        done.set(index);
    }

    @Override
    public void filter(int index) {
        Subject subject = subjects.apply(index);
        // An item of which only an element was dropped has still been written.
        if (subject.part.isEmpty()) {
            subject.outcome.drop(writer);
        }
    }

    @Override
    public void count(RowCounts rows) {
        transaction.rows = RowCounts.sum(transaction.rows, rows);
    }

    @Override
    public Connection connection(DataSource dataSource) throws SQLException {
        return transaction.connection(dataSource);
    }

    @Override
    public void onRollback(Runnable action) {
        transaction.onRollback(action);
    }

    @Override
    public void writeEach(Writer<? super T> target) throws Exception {
        for (int index = 0; index < items.size(); index++) {
            try {
                target.write(items.get(index));
                done.set(index);
            } catch (Exception failure) {
                rejectOrThrow(index, failure);
            }
        }
    }

    @Override
    public <U> void handOn(List<U> others, IntUnaryOperator origins, Writer<? super U> inner) throws Exception {
        handOn(others, origins, index -> subjects.apply(origins.applyAsInt(index)), inner);
    }

    @Override
    public <E> void handOnElements(
            Function<? super T, ? extends Iterable<? extends E>> elementsOf, Writer<? super E> inner) throws Exception {
        List<E> elements = new ArrayList<>();
        List<Integer> origins = new ArrayList<>();
        List<Subject> parts = new ArrayList<>();
        for (int index = 0; index < items.size(); index++) {
            Subject item = subjects.apply(index);
            ReplayRoute replayed = item.outcome.replayed;
            int number = 0;
            for (E element : elementsOf.apply(items.get(index))) {
                String part = item.part + number++ + ".";
                if (replayed != null && !replayed.lacks(writer.index(), part)) {
                    continue;
                }
                if (element == null) {
                    item.outcome.refuse(writer, part, "Element %d is null.".formatted(number), Cause.INVALID);
                } else {
                    elements.add(element);
                    origins.add(index);
                    parts.add(new Subject(item.outcome, part));
                }
            }
        }
        done.set(0, items.size());
        handOn(elements, origins::get, parts::get, inner);
    }

    private <U> void handOn(
            List<U> others, IntUnaryOperator origins, IntFunction<Subject> theirs, Writer<? super U> inner)
            throws Exception {
        WriterBatch<U> batch = new WriterBatch<>(others, theirs, writer, transaction);
        IntStream.range(0, others.size()).map(origins).forEach(done::set);
        try {
            if (!others.isEmpty()) {
                inner.writeAll(batch);
            }
        } catch (Exception e) {
            IntStream.range(0, others.size())
                    .filter(index -> !batch.done.get(index))
                    .map(origins)
                    .forEach(done::clear);
            throw e;
        }
    }

    /** After a failure, the index of the first item that may not have been written. */
    int firstUndone() {
        return Math.min(done.nextClearBit(0), items.size() - 1);
    }

    public Outcome outcome(int index) {
        return subjects.apply(index).outcome;
    }

    public WriterPlace writer() {
        return writer;
    }

    BatchTransaction transaction() {
        return transaction;
    }
}
