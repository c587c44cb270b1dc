package dev.dataflow.runtime.internal.worker;

import dev.dataflow.runtime.JobIntake;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Passes a messenger's requests to a worker's loop, and its answers back. */
final class WorkerIntake implements JobIntake {
    private final WakeSignal signal;
    private long asked;
    private long answered;
    private boolean room;

    WorkerIntake(WakeSignal signal) {
        this.signal = signal;
    }

    @Override
    public synchronized boolean awaitRoom(Duration longest) throws InterruptedException {
        return await(() -> room, longest);
    }

    @Override
    public synchronized boolean look(Duration longest) throws InterruptedException {
        long request = ++asked;
        signal.raise();
        room = await(() -> answered >= request, longest) && room;
        return room;
    }

    /** The last request that a claim which begins now will answer. */
    synchronized long lastRequest() {
        return asked;
    }

    synchronized void answer(long request, boolean hasRoom) {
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
