package dev.dataflow.cli.internal.inspect;

import org.jspecify.annotations.Nullable;

/**
 * A column of a file that has been read to its end.
 *
 * @param name for a table, in snake case
 * @param longest the length of the longest value
 * @param precision of its numbers, as SQL counts it
 * @param hasOffsets whether its times have other offsets than UTC's
 * @param doubt why it is text although it might have a type, if it might
 */
record InspectedColumn(
        String title,
        String name,
        ValueKind kind,
        boolean nullable,
        int longest,
        int precision,
        int scale,
        boolean hasOffsets,
        @Nullable String doubt) {

    InspectedColumn asText(String reason) {
        return new InspectedColumn(
                title,
                name,
                ValueKind.TEXT,
                nullable,
                longest,
                0,
                0,
                false,
                "Column '%s' %s.".formatted(title, reason));
    }
}
