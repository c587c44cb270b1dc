package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.job.Figures;
import dev.dataflow.shipper.ShipperStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the sizes and the failures of the shipper's queues to the dashboard and the metrics. */
public record ShipperFigures(ShipperStatus status, InstantSource clock) implements Figures {

    @Override
    public String name() {
        return "shipper";
    }

    @Override
    public String label() {
        return "Shipper queues";
    }

    @Override
    public String subject() {
        return "queue";
    }

    @Override
    public List<Measure> measures() {
        return List.of(
                new Measure("backlog", "Waiting", Unit.COUNT, false),
                new Measure("oldest.age", "Oldest", Unit.SECONDS, false),
                new Measure("attempts", "Failed attempts", Unit.COUNT, true),
                new Measure("failed", "Failed changes", Unit.COUNT, true),
                new Measure("losses", "Losses in Redis", Unit.COUNT, true));
    }

    @Override
    public List<Line> read() {
        return status.queues().stream()
                .map(queue -> new Line(
                        queue.subscriber() + "/" + queue.model(),
                        List.of(queue.waiting(), age(queue.oldest()), (long) queue.attempts(), queue.failed(), (long)
                                queue.losses().size())))
                .toList();
    }

    private long age(@Nullable Instant since) {
        return since == null
                ? 0
                : Math.max(0, Duration.between(since, clock.instant()).toSeconds());
    }
}
