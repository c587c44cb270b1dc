package dev.dataflow.benchmarks.harness;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task and those who do it.
 *
 * @param target what the product must reach beside the others; without one, the case shows growth
 */
record Case(
        String name,
        Server server,
        long rows,
        Task task,
        @Nullable Target target,
        List<Contestant> contestants) {
    /**
     * @param speedUp the least that the fastest peer's time may be, in times the product's
     * @param overFloor the most that the product's time may be, in times the floor's
     * @param wholeProcess whether the processes are compared instead of the jobs
     */
    record Target(double speedUp, double overFloor, boolean wholeProcess) {
        /** The ratios are shown, and not judged. */
        static final Target NONE = times(0);

        static Target ofFloor(double overFloor) {
            return new Target(0, overFloor, false);
        }

        static Target times(double speedUp) {
            return new Target(speedUp, Double.POSITIVE_INFINITY, false);
        }

        boolean hasFloor() {
            return Double.isFinite(overFloor);
        }
    }
}
