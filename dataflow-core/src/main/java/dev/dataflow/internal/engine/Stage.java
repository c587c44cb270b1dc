package dev.dataflow.internal.engine;

/**
 * One link in the chain from the reader through the steps to the batches, along which items pass in order. It is called on
 * the job's thread only.
 */
public interface Stage {

    void accept(Outcome outcome);

    /** Time has passed: hands on whatever is ready or has been held for long, without waiting for the rest. */
    void nudge();

    /** Hands on everything that it holds, and has the stages after it do the same. */
    void drain();
}
