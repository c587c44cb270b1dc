package dev.dataflow.shipper.internal.command;

import dev.dataflow.cli.Terminal;
import dev.dataflow.shipper.ShipperStatus.Queue;
import java.util.List;
import java.util.Map;

/** What Redis has lost of the queues, which each of the shipper's commands tells until it is forgotten. */
record QueueLossReport(List<String> lines) {

    static QueueLossReport of(List<Queue> queues) {
        return new QueueLossReport(queues.stream()
                .flatMap(queue -> queue.losses().stream()
                        .map(loss -> "%s to %s: %s".formatted(queue.model(), queue.subscriber(), loss)))
                .toList());
    }

    boolean any() {
        return !lines.isEmpty();
    }

    void addTo(Map<String, Object> json) {
        if (any()) {
            json.put("losses", lines);
        }
    }

    void print(Terminal terminal) {
        if (any()) {
            lines.forEach(terminal::print);
            terminal.print("Reindex these models, then run shipper:retry --forget-losses."
                    + " With maxmemory-policy noeviction, Redis evicts nothing.");
        }
    }
}
