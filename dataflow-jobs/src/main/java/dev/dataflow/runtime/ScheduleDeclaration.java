package dev.dataflow.runtime;

import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.job.Recurring;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.runtime.internal.schedule.Frequency;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import org.springframework.core.annotation.AnnotatedElementUtils;

/**
 * A schedule that the application declares.
 *
 * @param name what ties it to its stored schedule from one start to the next
 */
public record ScheduleDeclaration(String name, ScheduleRequest request, Start start) {

    /** When a declared schedule first runs. */
    public enum Start {
        /** At its first slot, which for an interval with no first run is at once. */
        AT_FIRST_SLOT,
        /** At its first slot that is still to come when it is declared. */
        LATER,
        /** As {@link #LATER}, and also whenever a worker starts. */
        WITH_EACH_WORKER
    }

    /** A bean that declares schedules. */
    @FunctionalInterface
    public interface Source {
        List<ScheduleDeclaration> declarations();
    }

    /** @throws dev.dataflow.UsageException if a schedule could not have this frequency */
    public static void checkFrequency(String text) {
        Frequency.parse(text);
    }

    /** The schedules of the type's {@link Recurring} annotations. */
    public static List<ScheduleDeclaration> on(DataflowType<?> type) {
        return AnnotatedElementUtils.findMergedRepeatableAnnotations(type.getClass(), Recurring.class).stream()
                .map(recurring -> of(type.name(), recurring))
                .toList();
    }

    private static ScheduleDeclaration of(String type, Recurring recurring) {
        try {
            ScheduleRequest request = new ScheduleRequest(
                    type,
                    recurring.value(),
                    null,
                    recurring.options(),
                    recurring.firstRun().isEmpty() ? null : recurring.firstRun(),
                    recurring.zone().isEmpty() ? null : ZoneId.of(recurring.zone()),
                    recurring.missed(),
                    null);
            String name = recurring.name().isEmpty() ? type : type + "/" + recurring.name();
            return new ScheduleDeclaration(name, request, Start.AT_FIRST_SLOT);
        } catch (DateTimeException e) {
            throw new DataflowException(
                    "@Recurring on '%s' has the unknown zone '%s'. Give one such as Europe/Zurich."
                            .formatted(type, recurring.zone()),
                    e);
        }
    }
}
