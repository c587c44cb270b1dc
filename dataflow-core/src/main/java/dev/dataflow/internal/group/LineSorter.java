package dev.dataflow.internal.group;

import dev.dataflow.internal.engine.Outcome;

/** Decides which lines stand or fall together. */
interface LineSorter {
    /** Takes a line that is good or bad. */
    void add(Line line);

    /** Counts a filtered line with the lines before it. Returns false if none is held. */
    boolean addFiltered(Outcome filtered);

    /** Hands on what it holds, since no more lines can belong to that. */
    void flush();
}
