package dev.dataflow.examples;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.Writers;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads nothing and writes nothing. For trying schedules and timing the queue. */
@Component
class Noop implements DataflowType<Noop.Options> {
    record Options(
            @Default("0s") Duration sleep, @Default("false") boolean fail) {}

    @Override
    public String label() {
        return "Do nothing, to try schedules and the queue";
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(new Idling(options))
                .writer(Writers.discard())
                .build();
    }

    private static final class Idling implements Reader<Object> {
        private static final Duration MOMENT = Duration.ofMillis(50);

        private final boolean fail;
        private final long end;

        Idling(Options options) {
            this.fail = options.fail();
            this.end = System.nanoTime() + options.sleep().toNanos();
        }

        /** Sleeps a moment at a time, so that the job can be cancelled or handed back. */
        @Override
        public boolean ready() throws InterruptedException {
            TimeUnit.NANOSECONDS.sleep(Math.min(end - System.nanoTime(), MOMENT.toNanos()));
            return end - System.nanoTime() <= 0;
        }

        @Override
        public @Nullable Object read() {
            if (fail) {
                throw new DataflowException("Failed on purpose, as the option 'fail' asks.");
            }
            return null;
        }
    }
}
