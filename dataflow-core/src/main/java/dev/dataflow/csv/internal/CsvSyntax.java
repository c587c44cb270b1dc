package dev.dataflow.csv.internal;

import dev.dataflow.file.ReadOptions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The delimiter, quote and escape characters of a CSV file that is being read.
 *
 * @param quote or {@link #NONE}
 * @param escape or {@link #NONE}
 * @param loneReturnIsText whether a CR without an LF is part of a value, as MySQL writes it
 */
record CsvSyntax(String delimiter, char quote, char escape, boolean loneReturnIsText) {
    /** The second half of a surrogate pair, with which no field of decoded text can begin. */
    static final char NONE = Character.MAX_LOW_SURROGATE;

    /** How PostgreSQL and MySQL spell null. */
    static final String DUMPED_NULL = "\\N";

    static CsvSyntax of(String delimiter, ReadOptions options, String beginning) {
        String stated = Objects.requireNonNullElse(options.quote(), "\"");
        char quote = stated.equals("none") ? NONE : stated.charAt(0);
        String escaping = options.escape();
        char escape = escaping == null || escaping.charAt(0) == quote ? NONE : escaping.charAt(0);
        return new CsvSyntax(delimiter, quote, escape, escape != NONE && beginning.indexOf('\n') >= 0);
    }

    /** Whether the delimiter is free of the other characters. */
    boolean isSound() {
        return delimiter.indexOf(quote) < 0 && delimiter.indexOf(escape) < 0;
    }

    /** Whether {@code \n} is a line end, as in a database's dump, and not the start of a name in a Windows path. */
    boolean hasLetterCodes(List<String> nulls) {
        return escape == '\\' && (quote == NONE || delimiter.equals("\t") || nulls.contains(DUMPED_NULL));
    }

    String characters() {
        return (delimiter + quote + escape).replace(String.valueOf(NONE), "");
    }

    /** As one word. Stored partitions hold it. */
    String code() {
        return delimiter.chars().mapToObj(Integer::toString).collect(Collectors.joining("+")) + "/" + (int) quote
                + (escape == NONE ? "" : "+" + (int) escape);
    }
}
