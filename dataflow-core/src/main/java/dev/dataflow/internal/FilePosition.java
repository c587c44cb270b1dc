package dev.dataflow.internal;

import dev.dataflow.Position;

/** A position that says which file its item came from, so that no group of lines reaches from one file into the next. */
public interface FilePosition extends Position {
    String file();

    /** Whether the file came by itself, as into a drop folder, and so has nothing to do with the job's other files. */
    default boolean standsAlone() {
        return false;
    }

    /** Whether such a file has no more items. */
    default boolean endsFile() {
        return false;
    }
}
