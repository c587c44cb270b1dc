package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The zone of a column's local times: its reader's, else its writer's, else UTC unless something speaks against that.
 * It is asked only once a value needs it, so a column whose times all have offsets never fails for want of one.
 */
public final class ColumnZone {
    private static final Decision<ZoneId> STATED = new Decision<>("zone", ZoneId::getId, ZoneId::of);
    private static final Decision<Boolean> UNSTATED = Decision.flag("zone unstated");
    private static final Decision<Boolean> MIXED = Decision.flag("mixed-zone");
    private static final Decision<String> LOCALE = Decision.text("locale");
    private static final Decision<String> RULE = Decision.text("zone rule");
    private static final String ALWAYS_UTC = "UTC";

    private final String column;
    private final Header.@Nullable TextSource source;
    private final @Nullable RunContext context;
    private final @Nullable ZoneId writers;

    /** Whether the values have lost their file's header, so that only the job knows what their reader was told. */
    private final boolean detached;

    // Threads that race for this work out the same.

    private @Nullable ZoneId assumed;
    private boolean toldOfLoss;

    ColumnZone(
            String column, Header.@Nullable TextSource source, @Nullable RunContext context, @Nullable ZoneId writers) {
        this.column = column;
        this.source = source;
        this.context = context;
        this.writers = writers;
        this.detached = source == null || (source.firstRows().isEmpty() && source.zone() == null);
    }

    /** Keeps what a reader was told, for values that reach a writer without its header. */
    public static void note(Header.TextSource source, RunContext context) {
        ZoneId zone = source.zone();
        if (zone != null && !context.settle(STATED, () -> zone).normalized().equals(zone.normalized())) {
            noteMixed(context);
        }
        if (source.locale() != null) {
            context.settle(LOCALE, source.locale()::toLanguageTag);
        }
    }

    public static void noteUtcByConvention(RunContext context) {
        context.settle(RULE, () -> ALWAYS_UTC);
    }

    public static void noteMixed(RunContext context) {
        context.settle(MIXED, () -> true);
    }

    /** A job that read dates before there was an option zone has written some as UTC, and must end as it began. */
    static void noteRule(RunContext context, boolean hasReadDates) {
        context.settle(RULE, () -> hasReadDates ? ALWAYS_UTC : "ask");
    }

    /**
     * The zone in which a value without an offset is meant.
     *
     * @throws DataflowException if the user has to say
     */
    ZoneId ofLocal(Object value) {
        ZoneId zone = readers();
        if (zone == null) {
            zone = assumed;
        }
        return zone != null ? zone : assume(value);
    }

    /** The zone whose clocks a type without an offset is to show; null if none was given. */
    @Nullable
    ZoneId given() {
        ZoneId zone = detached && writers != null ? null : readers();
        return zone == null ? writers : zone;
    }

    /** Whether a value without an offset would fail the job. */
    boolean isMissing() {
        return !detached && given() == null && doubt() != null;
    }

    private @Nullable ZoneId readers() {
        if (source != null && !detached) {
            return source.zone();
        }
        // Looked up for each value, since a later file may have another.
        ZoneId stated = context == null ? null : context.settled(STATED).orElse(null);
        if (context == null || stated == null) {
            return null;
        }
        if (context.settled(MIXED).isPresent() || context.settled(UNSTATED).isPresent()) {
            throw new UnfitValueException(
                    "needs a time zone, but the job's sources differ in theirs, and a step, SQL or a replay has"
                            + " parted it from its own. Give them one zone, or read them as records with an Instant");
        }
        return stated;
    }

    private ZoneId assume(Object value) {
        if (writers == null && context != null) {
            String doubt = doubt();
            if (doubt != null) {
                throw new DataflowException(("Column '%s' holds %s, which has no offset, and %s suggests that it is not"
                                + " UTC. Set the option zone of the reader or the table's writer, such as %s or"
                                + " UTC, or give the time its zone in a step.")
                        .formatted(
                                column,
                                Values.quote(value),
                                doubt,
                                jobZone(context).map(ZoneId::getId).orElse("Europe/Berlin")));
            }
            context.notice(
                    "zone:" + column,
                    "Column '%s' has times without an offset, which were taken as UTC. Set the option zone to say where they are meant."
                            .formatted(column));
        }
        if (context != null) {
            context.settle(UNSTATED, () -> true);
        }
        ZoneId zone = writers == null ? ZoneOffset.UTC : writers;
        assumed = zone;
        return zone;
    }

    /** What speaks against UTC, if anything. */
    private @Nullable String doubt() {
        if (context == null || context.settled(RULE).filter(ALWAYS_UTC::equals).isPresent()) {
            return null;
        }
        Optional<String> locale = source != null && source.locale() != null
                ? Optional.of(source.locale().toLanguageTag())
                : context.settled(LOCALE).filter(any -> detached);
        return jobZone(context)
                .map(zone -> "the job's zone " + zone)
                .or(() -> locale.map(tag -> "the locale " + tag))
                .orElse(null);
    }

    private static Optional<ZoneId> jobZone(RunContext context) {
        return context.job().zone().filter(zone -> !zone.normalized().equals(ZoneOffset.UTC));
    }

    /** Notes that a time in UTC has gone into a type without an offset as it is. */
    void keptUtc() {
        if (!toldOfLoss) {
            String doubt = doubt();
            tell(
                    doubt == null
                            ? null
                            : "has times in UTC, which lost their offset and were kept as UTC despite " + doubt
                                    + ". Set the option zone to have them moved to local time.");
        }
    }

    /** Notes that a time in the second pass of a repeated hour has gone into a type without an offset. */
    void lostPass(LocalDateTime local, ZoneId zone) {
        if (!toldOfLoss) {
            tell(
                    "has times such as %s, which the clocks of %s show twice. Without its offset, the second cannot be told from the first."
                            .formatted(Values.quote(local), zone));
        }
    }

    /** JDBC makes a timestamp of a local time by the JVM's zone, so only that zone gives the local time back. */
    LocalDateTime asJdbcShows(Timestamp stamp) {
        LocalDateTime local = stamp.toLocalDateTime();
        if (!toldOfLoss && !local.toInstant(ZoneOffset.UTC).equals(stamp.toInstant())) {
            tell("has values of java.sql.Timestamp, which were taken as the local times that they print."
                    + " Set the option zone to have them taken as instants.");
        }
        return local;
    }

    private void tell(@Nullable String predicate) {
        toldOfLoss = true;
        if (context != null && predicate != null) {
            context.notice("offset:" + column, "Column '" + column + "' " + predicate);
        }
    }
}
