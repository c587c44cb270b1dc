package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a column spells its numbers. Only a sure spelling reads the other mark in {@code 1,234} as thousands. */
public enum NumberSpelling {
    POINT('.', true),
    COMMA(',', true),
    PROBABLY_POINT('.', false),
    PROBABLY_COMMA(',', false),
    UNSHOWN('.', false),
    /** Either mark, where the value itself leaves no doubt. */
    EITHER(' ', false),
    /** The same, for text that a step may have taken out of a file with decimal commas, or made itself. */
    DETACHED(' ', false);

    /** Settled once any source of the job has shown decimal commas. */
    public static final Decision<Boolean> COMMAS_SEEN = Decision.flag("decimal commas");

    private static final int MAX_LONG_DIGITS = 18;

    private final char mark;
    private final boolean sure;

    NumberSpelling(char mark, boolean sure) {
        this.mark = mark;
        this.sure = sure;
    }

    static NumberSpelling of(SourceColumn column) {
        if (column.source() == null) {
            // A file's column of the same name says nothing: the text may be a step's own.
            return UNSHOWN;
        }
        NumberSpelling spelling =
                valueOf(column.settle("number", () -> decide(column).name(), UNSHOWN.name(), EITHER.name()));
        RunContext context = column.context();
        if (spelling.mark == ',' && context != null) {
            context.settle(COMMAS_SEEN, () -> true);
        }
        return spelling;
    }

    /** Whether a value such as 1.234 is read with nothing in its own file to go by. */
    boolean isGuessFor(SourceColumn column) {
        return !column.isDetached()
                && (this == UNSHOWN || (column.locale() == null && DecimalMarkEvidence.showsNothing(column)));
    }

    public static NumberSpelling of(Locale locale) {
        return DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ',' ? COMMA : POINT;
    }

    private static NumberSpelling decide(SourceColumn column) {
        Locale locale = column.locale();
        if (locale != null) {
            return of(locale);
        }
        DecimalMarkEvidence own = DecimalMarkEvidence.of(column.samples());
        if (own.points + own.commas > 0) {
            own.noticeIfThin(column, own);
            return own.majority();
        }
        DecimalMarkEvidence file = DecimalMarkEvidence.ofSource(column);
        if ((file.points > 0) != (file.commas > 0)) {
            own.noticeIfThin(column, file);
            return file.majority();
        }
        String doubt = own.doubtfulComma != null || file.commas == 0 ? own.doubtfulComma : own.doubtfulPoint;
        if (doubt != null) {
            throw new DataflowException(
                    ("Column '%s' holds %s, and the first rows do not show whether that is a decimal"
                                    + " or a number of thousands. Set the option locale: en-US reads 1,234.5 and de-DE reads"
                                    + " 1.234,5.")
                            .formatted(column.title(), Values.quote(doubt)));
        }
        return UNSHOWN;
    }

    BigDecimal parse(String text) {
        boolean either = this == EITHER || this == DETACHED;
        BigDecimal plain = either ? null : parsePlain(text);
        if (plain != null) {
            return plain;
        }
        NumberText numeral = NumberText.parse(text);
        if (numeral == null) {
            throw new UnfitValueException("is not a number");
        }
        if (numeral.mark() == 0 || numeral.mark() == mark || (either && !numeral.doubtful())) {
            return numeral.asWritten();
        }
        if (this == DETACHED) {
            throw new UnfitValueException(
                    "is ambiguous: the source has decimal commas, and this text comes from a step or from SQL."
                            + " Hand it on as a number, or read the source as a record with a numeric component");
        }
        if (this == EITHER) {
            throw new UnfitValueException(
                    "is ambiguous, since the job's files differ in their decimal mark. Write it without separating thousands, or add a decimal place");
        }
        if (numeral.doubtful() && sure) {
            return numeral.asThousands();
        }
        if (this == UNSHOWN && numeral.doubtful()) {
            throw new UnfitValueException(
                    "could be a decimal or a number of thousands. Set the option locale, or, if the text comes from a step or from SQL, hand it on as a number");
        }
        throw new UnfitValueException(
                "does not fit the column's other numbers, which are read with a decimal %s. Correct it, or set"
                                .formatted(mark == '.' ? "point" : "comma")
                        + " the option locale");
    }

    /** The common case, a sign and a few digits with at most one decimal mark; null for anything else. */
    private @Nullable BigDecimal parsePlain(String text) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        if (length == start || length - start > MAX_LONG_DIGITS) {
            return null;
        }
        long unscaled = 0;
        int scale = 0;
        for (int i = start; i < length; i++) {
            char c = text.charAt(i);
            if (NumberText.isDigit(c)) {
                unscaled = unscaled * 10 + (c - '0');
            } else if (c == mark && scale == 0 && i < length - 1) {
                scale = length - 1 - i;
            } else {
                return null;
            }
        }
        return BigDecimal.valueOf(start == 0 ? unscaled : -unscaled, scale);
    }
}
