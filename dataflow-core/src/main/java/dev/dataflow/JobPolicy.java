package dev.dataflow;

/** How the jobs of one type are queued, limited, retried and scheduled. */
public final class JobPolicy {
    private static final JobPolicy DEFAULTS = new JobPolicy();

    private JobPolicy() {}

    public static JobPolicy defaults() {
        return DEFAULTS;
    }
}
