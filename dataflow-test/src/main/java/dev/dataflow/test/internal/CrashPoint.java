package dev.dataflow.test.internal;

/** The moment just before or just after a run's nth commit, counted from 1. */
public record CrashPoint(int commit, boolean isAfter) {
    public static CrashPoint before(int commit) {
        return new CrashPoint(commit, false);
    }

    public static CrashPoint after(int commit) {
        return new CrashPoint(commit, true);
    }

    public CrashPoint next() {
        return isAfter ? before(commit + 1) : after(commit);
    }

    @Override
    public String toString() {
        return (isAfter ? "after commit " : "before commit ") + commit;
    }
}
