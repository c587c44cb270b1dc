package dev.dataflow.cli;

/** What a command tells the shell. */
public enum ExitCode {
    OK(0),
    /** A job or the command failed. */
    FAILED(1),
    /** Wrong usage, type or options; nothing ran. */
    USAGE(2),
    /** Completed, with rejected rows. */
    REJECTIONS(3),
    /** A guard has held a job, which waits for approval. */
    HELD(4);

    private final int value;

    ExitCode(int value) {
        this.value = value;
    }

    public int value() {
        return value;
    }
}
