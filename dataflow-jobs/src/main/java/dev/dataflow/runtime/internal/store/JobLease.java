package dev.dataflow.runtime.internal.store;

import java.util.regex.Pattern;

/** One worker's hold on one attempt of a job. Every write of that attempt is fenced by it. */
public record JobLease(long jobId, int attempt, String worker) {
    private static final Pattern NOT_A_WORD = Pattern.compile("\\W");

    /** What marks this attempt's transactions. */
    public String owner() {
        return ownerOf(worker) + " job " + jobId + "." + attempt;
    }

    /** What marks the worker's own transactions: the random end of its name, since the whole may be too long. */
    public static String ownerOf(String worker) {
        return "dataflow "
                + NOT_A_WORD
                        .matcher(worker.substring(worker.lastIndexOf(':') + 1))
                        .replaceAll("");
    }
}
