package dev.dataflow.value.internal;

import dev.dataflow.Header;
import dev.dataflow.value.Values;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the first rows of a column, or of a whole source, show of their decimal mark. */
public final class DecimalMarkEvidence {
    private static final int MANY = 20;
    private static final int GROUP = 3;

    // Every column of whole numbers asks about its source, which would take time quadratic in the number of columns.
    private static volatile @Nullable Known last;

    int points;
    public int commas;

    @Nullable
    String doubtfulPoint;

    @Nullable
    String doubtfulComma;

    private int numbers;
    private int doubtfulPoints;
    private int doubtfulCommas;
    private int smallWholes;
    private boolean largeWhole;
    private boolean paddedComma;

    private record Known(WeakReference<Header.TextSource> source, DecimalMarkEvidence evidence) {}

    static DecimalMarkEvidence of(List<String> samples) {
        DecimalMarkEvidence evidence = new DecimalMarkEvidence();
        for (String sample : samples) {
            NumberText numeral = NumberText.parse(sample);
            if (numeral != null) {
                evidence.add(sample, numeral);
            }
        }
        if (evidence.showsThousands()) {
            evidence.points += evidence.doubtfulCommas;
        }
        return evidence;
    }

    /** Only numeric columns count: text in which something looks like a number shows nothing. */
    @SuppressWarnings("ReferenceEquality")
    public static DecimalMarkEvidence ofSource(SourceColumn any) {
        Known known = last;
        if (known != null && any.source() != null && known.source.get() == any.source()) {
            return known.evidence;
        }
        DecimalMarkEvidence whole = new DecimalMarkEvidence();
        for (SourceColumn column : any.all()) {
            List<String> samples = column.samples();
            if (samples.stream().limit(3).anyMatch(Values::isNumber)) {
                DecimalMarkEvidence evidence = of(samples);
                if (evidence.numbers * 10 >= samples.size() * 9) {
                    whole.points += evidence.points;
                    whole.commas += evidence.commas;
                }
            }
        }
        last = new Known(new WeakReference<>(any.source()), whole);
        return whole;
    }

    /** Whether no numeric column of the source shows a decimal mark. */
    static boolean showsNothing(SourceColumn any) {
        DecimalMarkEvidence whole = ofSource(any);
        return whole.points + whole.commas == 0;
    }

    private void add(String text, NumberText numeral) {
        numbers++;
        if (numeral.mark() == 0) {
            boolean small = numeral.digits().replace("-", "").length() <= GROUP;
            smallWholes += small ? 1 : 0;
            largeWhole |= !small;
        } else if (!numeral.doubtful()) {
            points += numeral.mark() == '.' ? 1 : 0;
            commas += numeral.mark() == ',' ? 1 : 0;
        } else if (numeral.mark() == '.') {
            doubtfulPoint = Objects.requireNonNullElse(doubtfulPoint, text);
            doubtfulPoints++;
        } else {
            doubtfulComma = Objects.requireNonNullElse(doubtfulComma, text);
            doubtfulCommas++;
            paddedComma |= numeral.digits().endsWith("0");
        }
    }

    /**
     * Many numbers such as 469 beside many such as 1,640 are counts: a program that wrote decimals would have written
     * either 469,000 or 1,64.
     */
    private boolean showsThousands() {
        return doubtfulCommas >= MANY
                && smallWholes >= MANY
                && paddedComma
                && !largeWhole
                && commas == 0
                && doubtfulPoint == null;
    }

    /** Has the job told if the column's values such as 1,234 are read by little evidence: its own, or its file's. */
    void noticeIfThin(SourceColumn column, DecimalMarkEvidence grounds) {
        String doubt = doubtfulComma == null ? doubtfulPoint : doubtfulComma;
        int inFavour = Math.max(grounds.points, grounds.commas);
        int against = Math.min(grounds.points, grounds.commas);
        boolean counts = showsThousands() && points == doubtfulCommas;
        if (doubt != null && (counts || SourceColumn.isThin(inFavour, against, doubtfulPoints + doubtfulCommas))) {
            column.guessed(
                    doubt,
                    grounds.points >= grounds.commas ? "as in 1,234.5" : "as in 1.234,5",
                    counts
                            ? "since the others are whole numbers below 1000"
                            : "which only %d of the first numbers show".formatted(inFavour),
                    "locale");
        }
    }

    NumberSpelling majority() {
        if (points > 0 && commas > 0) {
            return points >= commas ? NumberSpelling.PROBABLY_POINT : NumberSpelling.PROBABLY_COMMA;
        }
        return points > 0 ? NumberSpelling.POINT : NumberSpelling.COMMA;
    }
}
