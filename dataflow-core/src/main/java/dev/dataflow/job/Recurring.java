package dev.dataflow.job;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a schedule on a {@link dev.dataflow.DataflowType}. The stored schedule follows the declaration, except that
 * one which an operator has paused stays paused.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(Recurring.Several.class)
public @interface Recurring {

    /** The frequency, such as {@code 15 minutes}, {@code 0 6 * * MON} or {@code every weekday at 06:30}. */
    String value();

    /** Tells a type's several schedules apart, and so must not change. */
    String name() default "";

    /** By default the zone of the JVM that first stores the schedule. */
    String zone() default "";

    /** The jobs' options, as a JSON object. */
    String options() default "";

    /** ISO 8601; by default the moment when the schedule is first stored. */
    String firstRun() default "";

    Schedule.Missed missed() default Schedule.Missed.ONCE;

    /** What the compiler makes of a repeated {@link Recurring}. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface Several {
        Recurring[] value();
    }
}
