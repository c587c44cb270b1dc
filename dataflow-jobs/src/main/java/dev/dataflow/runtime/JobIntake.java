package dev.dataflow.runtime;

import dev.dataflow.runtime.internal.worker.WakeSignal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Where a {@link JobMessenger} asks a worker to look for jobs, and learns whether it could take more. */
public final class JobIntake {
    private final WakeSignal signal;
    private long asked;
    private long answered;
    private boolean room;

    public JobIntake(WakeSignal signal) {
        this.signal = signal;
    }

    /** Whether the worker, within this time, has a free thread and no job for it. */
    public synchronized boolean awaitRoom(Duration longest) throws InterruptedException {
        return await(() -> room, longest);
    }

    /** Has the worker claim what it can. True if, within this time, it has done so and has a thread to spare. */
    public synchronized boolean look(Duration longest) throws InterruptedException {
        long request = ++asked;
        signal.raise();
        room = await(() -> answered >= request, longest) && room;
        return room;
    }

    /** The last request that a claim which begins now will answer. */
    public synchronized long lastRequest() {
        return asked;
    }

    public synchronized void answer(long request, boolean hasRoom) {
        answered = request;
        room = hasRoom;
        notifyAll();
    }

    private boolean await(BooleanSupplier condition, Duration longest) throws InterruptedException {
        long deadline = System.nanoTime() + longest.toNanos();
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return condition.getAsBoolean();
    }
}
