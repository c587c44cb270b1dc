package dev.dataflow.pipeline.internal;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.JobContext;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.Watermark;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a pipeline's placeholders the values of its job: the options, the slot and the watermark. */
final class JobValues {
    /** Of the declared options and those that are only used; null for a required one. */
    final Map<String, @Nullable String> defaults = new LinkedHashMap<>();

    private Map<String, String> options = Map.of();
    private @Nullable Function<Watermark, String> watermark;
    private @Nullable JobContext job;
    private @Nullable Watermark settled;

    void declareWatermark(Function<Watermark, String> value) {
        watermark = value;
    }

    JobContext context() {
        return requireNonNull(job);
    }

    boolean hasWatermark() {
        return watermark != null;
    }

    void start(Map<String, String> given, JobContext context) {
        options = given;
        job = context;
    }

    /** A replay must see the watermark that its job saw: a filter on the later one would drop the corrected rows. */
    void settleIn(RunContext run) {
        if (watermark != null) {
            Watermark live = run.job().watermark();
            String value = run.settle(
                    Decision.text("pipeline watermark"), () -> live.get().orElse(""));
            settled = new Settled(value, live);
        }
    }

    private record Settled(String value, Watermark live) implements Watermark {
        @Override
        public Optional<String> get() {
            return value.isEmpty() ? Optional.empty() : Optional.of(value);
        }

        @Override
        public void set(String next) {
            live.set(next);
        }
    }

    /** @throws UsageException if there is no such value */
    Placeholder placeholder(String head, String member) {
        Supplier<@Nullable Object> value = switch (head) {
            case "options" -> option(member);
            case "watermark" -> watermark(member);
            case "slot" -> time(member, () -> requireNonNull(job).slot());
            default -> time(member, this::previousSlot);
        };
        return item -> value.get();
    }

    private Supplier<@Nullable Object> option(String name) {
        if (name.isEmpty()) {
            throw new UsageException("Name one option, as in {{ options.from }}.");
        }
        defaults.putIfAbsent(name, null);
        return () -> options.getOrDefault(name, defaults.get(name));
    }

    private Supplier<@Nullable Object> watermark(String member) {
        if (!member.isEmpty()) {
            throw new UsageException("The watermark has no fields. Write {{ watermark }}.");
        }
        if (watermark == null) {
            throw new UsageException("The pipeline keeps no watermark. Add 'watermark:' with 'start' and 'next'.");
        }
        return () -> requireNonNull(watermark)
                .apply(settled != null ? settled : requireNonNull(job).watermark());
    }

    private ZonedDateTime previousSlot() {
        return requireNonNull(job)
                .previousSlot()
                .orElseThrow(() -> new DataflowException(
                        "Only a scheduled job has a {{ previous_slot }}. Start this one with schedule:run-now."));
    }

    private static Supplier<@Nullable Object> time(String member, Supplier<ZonedDateTime> slot) {
        return switch (member) {
            case "" -> () -> slot.get().toInstant();
            case "date" -> () -> slot.get().toLocalDate();
            case "epoch" -> () -> slot.get().toEpochSecond();
            default -> throw new UsageException("A slot has no '%s'. It has date and epoch.".formatted(member));
        };
    }
}
