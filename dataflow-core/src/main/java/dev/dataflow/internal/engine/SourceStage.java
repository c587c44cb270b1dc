package dev.dataflow.internal.engine;

import dev.dataflow.Origin;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RejectedItemException;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The first stage of a run: feeds in the reader's items until they end, the limit is reached or the run stops. */
public final class SourceStage {
    private final Reader<?> reader;
    private final ReaderTraits<?> traits;
    private final @Nullable ReplayReader replay;
    private final @Nullable RateLimiter rate;
    private final RunTicker ticker;
    private final Stage first;
    private final RunMeters.Meter meter;
    private final boolean followsKeys;

    /** A reader that can tell, without reading on, that the item just read was its last. */
    public interface KnowsEnd {
        boolean isExhausted();
    }

    public SourceStage(DataflowPlan plan, RunTicker ticker, Stage first, boolean followsKeys) {
        this.followsKeys = followsKeys;
        this.reader = plan.reader();
        this.traits = reader.traits();
        this.replay = plan.replay();
        this.rate = plan.readRate();
        this.ticker = ticker;
        this.first = first;
        this.meter = ticker.meters.reader();
    }

    /**
     * @param wanted says whether to read the item at a position
     * @param ended hears how many items the source had, if it ends, before the last of them are committed
     */
    public void feed(long readBefore, LongPredicate wanted, LongConsumer ended) {
        int ticks = ticker.ticks();
        for (long position = readBefore + 1; wanted.test(position); position++) {
            meter.enter();
            if (rate != null) {
                ticker.pause(rate.reserve(), first);
            }
            while (!isReady(position)) {
                first.nudge();
            }
            Outcome outcome = read(position);
            if (outcome == null) {
                ticker.meters.readShare(1);
                ended.accept(position - 1);
                break;
            }
            meter.items++;
            // A writer of unknown speed is given the first item at once, so a list of one must tell its end before
            // that.
            if (position == 1 && reader instanceof KnowsEnd items && items.isExhausted()) {
                ended.accept(position);
            }
            first.accept(outcome);
            if (ticker.ticks() != ticks) {
                ticks = ticker.ticks();
                if (Thread.currentThread().isInterrupted()) {
                    throw StageFailure.stopped(first);
                }
                ticker.meters.readShare(traits.progress().getAsDouble());
                first.nudge();
            }
        }
        first.drain();
    }

    private boolean isReady(long position) {
        if (ticker.isStopping()) {
            throw StageFailure.stopped(first);
        }
        try {
            return reader.ready();
        } catch (Exception e) {
            throw failure(position, e);
        }
    }

    private @Nullable Outcome read(long position) {
        try {
            Object item = reader.read();
            return item == null ? null : outcome(position, item);
        } catch (RejectedItemException e) {
            Outcome outcome = outcome(position, replay == null ? null : replay.stored());
            meter.rejected++;
            outcome.rejectInReader(traits.name(), e);
            return outcome;
        } catch (Exception e) {
            throw failure(position, e);
        }
    }

    private Outcome outcome(long position, @Nullable Object item) {
        Origin origin = reader.origin();
        Outcome outcome = new Outcome(position, item, origin, reader.position());
        if (followsKeys) {
            outcome.keyed = item != null ? item : origin.input();
        }
        if (replay != null) {
            outcome.replayed = replay.route();
            if (replay.isEmptied()) {
                outcome.filter();
            }
        }
        return outcome;
    }

    private StageFailure failure(long position, Exception cause) {
        return StageFailure.ofPart("'%s' failed at item %d".formatted(traits.name(), position), cause, first);
    }
}
