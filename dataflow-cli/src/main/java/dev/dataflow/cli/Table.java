package dev.dataflow.cli;

import dev.dataflow.cli.internal.render.TextTable;
import org.jspecify.annotations.Nullable;

/** Rows that a command prints in aligned columns. Numbers go to the right, and an empty column is left out. */
public final class Table {
    final TextTable layout;

    /** A table without headings has no header line. */
    public Table(String... headings) {
        this.layout = new TextTable(headings);
    }

    /** Adds a row; null is an empty cell. */
    public Table row(@Nullable Object... cells) {
        layout.row(cells);
        return this;
    }
}
