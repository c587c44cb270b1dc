package dev.dataflow.cli.internal.render;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays rows out in aligned columns, with colours, and allowing for characters that are two columns wide. */
public final class TextTable {
    private static final Set<UnicodeScript> WIDE_SCRIPTS =
            Set.of(UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);
    private static final int FIRST_EMOJI = 0x1F300;

    private final List<StyledText> header;
    private final List<List<StyledText>> rows = new ArrayList<>();
    private final Set<Integer> numeric = new HashSet<>();

    public TextTable(String... headings) {
        this.header = Arrays.stream(headings).map(StyledText::bold).toList();
    }

    /** Aligns these columns, counted from 0, as numbers. */
    TextTable toTheRight(Integer... columns) {
        numeric.addAll(List.of(columns));
        return this;
    }

    public TextTable row(@Nullable Object... cells) {
        List<StyledText> row = new ArrayList<>();
        for (Object cell : cells) {
            if (cell instanceof Number) {
                numeric.add(row.size());
            }
            row.add(StyledText.of(cell));
        }
        rows.add(row);
        return this;
    }

    /** Adds a name and its value, if there is one; a value of several lines goes on under its first. */
    public TextTable field(String name, @Nullable Object value) {
        List<String> lines =
                value == null ? List.of() : value.toString().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            row(i == 0 ? name : "", lines.get(i).replace("\t", "    "));
        }
        return this;
    }

    public List<String> lines(boolean colour) {
        List<List<StyledText>> all = new ArrayList<>(rows);
        if (!header.isEmpty()) {
            all.add(0, header);
        }
        int[] widths = IntStream.range(0, rows.isEmpty() ? 0 : rows.get(0).size())
                .map(column -> widest(rows, column) == 0 ? 0 : widest(all, column))
                .toArray();
        return all.stream().map(row -> line(row, widths, colour)).toList();
    }

    private String line(List<StyledText> row, int[] widths, boolean colour) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            if (widths[column] > 0) {
                String cell = row.get(column).render(colour);
                String padding = " ".repeat(widths[column] - width(row.get(column)));
                line.append(numeric.contains(column) ? padding + cell : cell + padding)
                        .append("  ");
            }
        }
        return line.toString().stripTrailing();
    }

    private static int widest(List<List<StyledText>> rows, int column) {
        return rows.stream().mapToInt(row -> width(row.get(column))).max().orElse(0);
    }

    private static int width(StyledText cell) {
        return cell.text().codePoints().map(TextTable::width).sum();
    }

    private static int width(int codePoint) {
        if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
            return 0;
        }
        return codePoint >= FIRST_EMOJI || WIDE_SCRIPTS.contains(UnicodeScript.of(codePoint)) ? 2 : 1;
    }
}
