package dev.dataflow.autoconfigure;

import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.internal.worker.DutyRunner;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Repeats a duty while the application runs, with or without a worker. Like all lifecycle beans, not in a command. */
final class DutyLifecycle implements SmartLifecycle {
    private final Duty duty;
    private volatile @Nullable DutyRunner runner;

    DutyLifecycle(Duty duty) {
        this.duty = duty;
    }

    @Override
    public void start() {
        runner = new DutyRunner(List.of(duty), Duration.ZERO);
    }

    @Override
    public void stop() {
        DutyRunner stopping = runner;
        runner = null;
        if (stopping != null) {
            stopping.finish();
        }
    }

    @Override
    public boolean isRunning() {
        return runner != null;
    }
}
