package dev.dataflow.internal.engine;

import dev.dataflow.Counts;
import dev.dataflow.DataflowException;
import dev.dataflow.Rejection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Follows a run's outcomes in order, and notices when too many are rejected. */
public final class RejectionLimiter {
    private final RunLimits limits;
    private long rejected;
    private int inARow;
    private int inARowAtWriters;
    private @Nullable String breach;
    private String lastRejection = "";
    private boolean isStretch;

    public RejectionLimiter(RunLimits limits, long rejectedBefore) {
        this.limits = limits;
        this.rejected = rejectedBefore;
    }

    public void see(Outcome outcome) {
        if (!outcome.isRefused()) {
            inARow = 0;
            // Filtered items in between must not hide a target that takes nothing.
            inARowAtWriters = outcome.isLive() ? 0 : inARowAtWriters;
            return;
        }
        rejected += outcome.count();
        inARowAtWriters += outcome.refusingWriter() != null ? 1 : 0;
        inARow = Math.max(outcome.followsGoodItems() ? 1 : inARow + 1, inARowAtWriters);
        if (breach == null && (rejected > limits.rejections() || inARow >= limits.rejectionsInARow())) {
            isStretch = rejected <= limits.rejections();
            lastRejection = example("last", outcome.cause());
            breach = isStretch
                    ? "%d items in a row were rejected, so the source or the target is probably wrong."
                            .formatted(inARow)
                    : "More than %d items were rejected.".formatted(limits.rejections());
        }
    }

    public boolean isBreached() {
        return breach != null;
    }

    /** @param retryGoesOn whether the run is a stored job that can go on from its checkpoint */
    public void check(boolean retryGoesOn) {
        if (breach == null) {
            return;
        }
        // A retry counts a stretch anew, but not the total.
        String mend = !isStretch
                ? ""
                : " If only these are bad, %sraise the option maxRejectionsInARow (in YAML, max_rejections_in_a_row; in Java, failAfterRejectionsInARow)."
                        .formatted(
                                retryGoesOn && rejected <= limits.rejections()
                                        ? "job:retry goes on after them; for later jobs, "
                                        : "");
        throw new DataflowException(breach + mend + " " + lastRejection);
    }

    /**
     * The checks that need the whole run.
     *
     * @param mayRejectAll for a partition, which its job judges, and for a sync whose rows only wait for their parent
     */
    public static void checkAtEnd(RunLimits limits, Counts counts, boolean mayRejectAll, List<Rejection> first) {
        if (counts.rejected() == 0) {
            return;
        }
        long items = counts.read() + counts.added();
        String example = first.isEmpty() ? "See the job's rejections." : example("first", first.get(0));
        if (counts.rejected() > limits.rejections()) {
            throw new DataflowException("More than %d items were rejected. %s".formatted(limits.rejections(), example));
        }
        if (counts.rejected() == items && !mayRejectAll) {
            throw new DataflowException("Every item was rejected (%d). %s".formatted(items, example));
        }
        if ((double) counts.rejected() / items > limits.rejectedShare()) {
            throw new DataflowException(String.format(
                    Locale.ROOT,
                    "%d of %d items were rejected, more than the %.2f%% allowed. %s",
                    counts.rejected(),
                    items,
                    limits.rejectedShare() * 100,
                    example));
        }
    }

    private static String example(String which, Rejection rejection) {
        String place = Outcome.place(rejection.position(), rejection.line());
        return "The %s, %s, by %s: %s".formatted(which, place, rejection.stage(), rejection.reason());
    }
}
