package dev.dataflow.testing;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** The system's clock, until a test moves it ahead. */
public final class MovableClock implements InstantSource {
    private final AtomicLong aheadMillis = new AtomicLong();

    public void advance(Duration time) {
        aheadMillis.addAndGet(time.toMillis());
    }

    @Override
    public Instant instant() {
        return Instant.now().plusMillis(aheadMillis.get());
    }
}
