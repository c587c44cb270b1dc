package dev.dataflow.internal.group;

import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BatchWeigher;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.RunTicker;
import dev.dataflow.internal.engine.Stage;
import dev.dataflow.internal.engine.StageFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a run's items or groups back until its source has been checked: the first in memory, and the others in a temporary file. */
final class GroupSpool implements AutoCloseable {
    private static final int LEAST_BYTES = 100;
    private static final int BYTES_PER_RESET = 1 << 16;

    private final RunTicker ticker;
    private final Deque<Outcome> first = new ArrayDeque<>();
    private final ScratchFile file = new ScratchFile();
    private final RowPacker packer = new RowPacker();
    private SpoolCodec codec = new SpoolCodec();
    private @Nullable ObjectOutputStream out;
    private long bytes;
    private long spilled;
    private long resetAt;
    /** Stays in memory, since its position may have something to do when it is committed. */
    private @Nullable Outcome last;

    GroupSpool(RunTicker ticker) {
        this.ticker = ticker;
    }

    void add(Outcome outcome) {
        Outcome before = last;
        last = outcome;
        if (before == null) {
            return;
        }
        before.pack(packer);
        if (bytes < BatchWeigher.BATCH_BYTES) {
            first.add(before);
            bytes += Math.max(before.size, LEAST_BYTES);
            return;
        }
        try {
            out = out == null ? codec.new Output(file) : out;
            out.writeObject(before);
            spilled++;
            // The stream remembers each object until it is reset.
            if (file.size() - resetAt > BYTES_PER_RESET) {
                out.reset();
                resetAt = file.size();
            }
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
    }

    /** Hands on all that it holds, in order. */
    void release(Stage next) {
        release(next, outcome -> {});
    }

    /** @param complete is shown each before it goes on */
    void release(Stage next, Consumer<Outcome> complete) {
        while (!first.isEmpty()) {
            handOn(first.remove(), complete, next);
        }
        try {
            if (out != null) {
                out.flush();
                ObjectInputStream in = codec.new Input(new BufferedInputStream(file.from(0), BYTES_PER_RESET));
                for (long i = 0; i < spilled; i++) {
                    handOn((Outcome) in.readObject(), complete, next);
                }
            }
            if (last != null) {
                handOn(last, complete, next);
            }
            close();
        } catch (IOException | ClassNotFoundException e) {
            throw ScratchFile.failure(e);
        }
    }

    private void handOn(Outcome outcome, Consumer<Outcome> complete, Stage next) {
        if (ticker.isStopping() || Thread.currentThread().isInterrupted()) {
            throw StageFailure.stopped(next);
        }
        complete.accept(outcome);
        next.accept(outcome);
    }

    @Override
    public void close() throws IOException {
        codec = new SpoolCodec();
        out = null;
        last = null;
        bytes = 0;
        spilled = 0;
        resetAt = 0;
        file.close();
    }
}
