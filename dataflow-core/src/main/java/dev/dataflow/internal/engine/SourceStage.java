package dev.dataflow.internal.engine;

import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.internal.Faults;
import org.jspecify.annotations.Nullable;

/** The start of the chain: feeds the reader's items into it until they end, the limit is reached or the run stops. */
final class SourceStage {
    private final Reader<?> reader;
    private final @Nullable ReplayReader replay;
    private final @Nullable RateLimiter rate;
    private final RunTicker pulse;
    private final Stage first;
    private final RunMeters.Meter meter;
    private final boolean followsKeys;

    SourceStage(DataflowPlan plan, RunTicker pulse, Stage first, boolean followsKeys) {
        this.followsKeys = followsKeys;
        this.reader = plan.reader();
        this.replay = reader instanceof ReplayReader replaying ? replaying : null;
        this.rate = plan.readRate();
        this.pulse = pulse;
        this.first = first;
        this.meter = pulse.meters.reader();
    }

    void feed(long readBefore, long limit) {
        int ticks = pulse.ticks();
        for (long position = readBefore + 1; position <= limit; position++) {
            meter.enter();
            if (rate != null) {
                pulse.pause(rate.reserve(), first);
            }
            while (!isReady(position)) {
                first.nudge();
            }
            Outcome outcome = read(position);
            if (outcome == null) {
                pulse.meters.readShare(1);
                break;
            }
            meter.items++;
            first.accept(outcome);
            if (pulse.ticks() != ticks) {
                ticks = pulse.ticks();
                if (Thread.currentThread().isInterrupted()) {
                    throw StageFailure.stopped(first);
                }
                pulse.meters.readShare(reader.progress());
                first.nudge();
            }
        }
        first.drain();
    }

    private boolean isReady(long position) {
        if (pulse.isStopping()) {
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
            outcome.afterGood = reader.passedGoodItems();
            outcome.reject(reader.name(), -1, Faults.describe(e), 0);
            return outcome;
        } catch (Exception e) {
            throw failure(position, e);
        }
    }

    private Outcome outcome(long position, @Nullable Object item) {
        Outcome outcome = new Outcome(position, reader.line(), item, reader.input(), reader.position(), reader.size());
        if (followsKeys) {
            outcome.keyed = item != null ? item : reader.input();
        }
        if (replay != null) {
            outcome.replayed = replay.route();
        }
        return outcome;
    }

    private StageFailure failure(long position, Exception cause) {
        return StageFailure.ofPart("'%s' failed at item %d".formatted(reader.name(), position), cause, first);
    }
}
