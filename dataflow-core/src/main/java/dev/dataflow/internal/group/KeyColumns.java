package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Row;
import dev.dataflow.internal.MisfitColumns;
import dev.dataflow.value.Names;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of the source that a key is read from, by which a bad line is put in its group. The key is the user's function of a
 * converted line, so they are found by comparing the first good lines with their keys.
 *
 * @param parts one for each value of the key
 */
record KeyColumns(List<Part> parts) {
    static final Decision<KeyColumns> DECISION =
            new Decision<>("group key columns", KeyColumns::encode, KeyColumns::decode);

    private static final String BETWEEN_PARTS = "\u001e";
    private static final String BETWEEN_NAMES = "\u001f";

    /** @param columns those that held the value in each of the lines; none if it is worked out, or spelled in another way */
    record Part(boolean isNumber, List<String> columns) {}

    /** How well a bad line fits the group of a good one. */
    enum Fit {
        NO,
        PERHAPS,
        YES
    }

    /** @param fields the names of the key's parts, if they are known */
    static KeyColumns find(List<Line> lines, List<String> fields) {
        List<Part> parts = new ArrayList<>();
        for (Line line : lines) {
            Row input = line.key == null ? null : line.input();
            if (line.key == null || input == null) {
                continue;
            }
            List<? extends @Nullable Object> values = KeyText.partsOf(line.key);
            while (parts.size() < values.size()) {
                parts.add(new Part(false, input.header().names()));
            }
            for (int i = 0; i < values.size(); i++) {
                String value = KeyText.loose(KeyText.of(values.get(i)));
                List<String> columns = new ArrayList<>(parts.get(i).columns);
                columns.removeIf(column -> !KeyText.loose(cell(input, column)).equals(value));
                int named = fields.size() == values.size() && columns.size() > 1
                        ? Names.of(columns).indexOf(fields.get(i))
                        : -1;
                parts.set(
                        i,
                        new Part(
                                parts.get(i).isNumber || values.get(i) instanceof Number,
                                named < 0 ? columns : List.of(columns.get(named))));
            }
        }
        return new KeyColumns(parts);
    }

    private static String cell(Row row, String column) {
        int index = row.header().indexOf(column);
        try {
            return index < 0 ? "" : KeyText.of(row.get(index)).strip();
        } catch (DataflowException cannotBeKey) {
            return String.valueOf(row.get(index));
        }
    }

    /** All the columns, or none unless each part of the key has one. */
    List<String> all() {
        return parts.stream().anyMatch(part -> part.columns.isEmpty())
                ? List.of()
                : parts.stream().flatMap(part -> part.columns.stream()).toList();
    }

    Fit fit(Row bad, @Nullable Line good) {
        Row other = good == null ? null : good.input();
        if (other == null) {
            return Fit.NO;
        }
        boolean exact = true;
        for (Part part : parts) {
            boolean any = part.columns.isEmpty();
            exact &= !any;
            for (String column : part.columns) {
                exact &= cell(bad, column).equals(cell(other, column));
                any |= KeyText.loose(cell(bad, column)).equals(KeyText.loose(cell(other, column)));
            }
            if (!any) {
                return Fit.NO;
            }
        }
        return exact ? Fit.YES : Fit.PERHAPS;
    }

    /**
     * Whether the row's cells can be compared with those of another at all. In a row of the wrong length they may have slipped, unless
     * they come first, and one that is twice too long may be two lines.
     */
    boolean canCompare(Row bad) {
        List<String> columns =
                parts.stream().flatMap(part -> part.columns.stream()).distinct().toList();
        int surplus = bad.header().indexOf(MisfitColumns.SURPLUS);
        boolean doubled = surplus >= 0 && bad.get(surplus) instanceof List<?> cells && cells.size() >= surplus - 1;
        boolean leading = columns.stream().allMatch(column -> bad.header().indexOf(column) < columns.size());
        return !columns.isEmpty() && !doubled && (leading || !isMisfit(bad));
    }

    private static boolean isMisfit(Row row) {
        return row.header().indexOf(MisfitColumns.SURPLUS) >= 0 || row.header().indexOf(MisfitColumns.MISSING) >= 0;
    }

    /**
     * The key of a bad line that fits no neighbour, as far as its columns show it. Empty if the key itself may be what is wrong, or the
     * row's cells may have slipped.
     */
    String keyOf(Row bad, String reason) {
        if (isMisfit(bad)) {
            return "";
        }
        List<String> texts = new ArrayList<>();
        for (Part part : parts) {
            for (String column : part.columns) {
                String cell = cell(bad, column);
                boolean blamed = reason.contains("'" + column + "'") || reason.contains(Values.quote(cell));
                boolean inDoubt = !KeyText.loose(cell).equals(KeyText.loose(cell(bad, part.columns.get(0))));
                if (cell.isEmpty() || blamed || inDoubt || (part.isNumber && !cell.matches("[-+]?\\d{1,100}"))) {
                    return "";
                }
            }
            String cell = part.columns.isEmpty() ? "?" : cell(bad, part.columns.get(0));
            texts.add(part.isNumber && !part.columns.isEmpty() ? KeyText.of(new BigDecimal(cell)) : cell);
        }
        return KeyText.join(texts);
    }

    private String encode() {
        return parts.stream()
                .map(part -> part.isNumber
                        + part.columns.stream()
                                .map(name -> BETWEEN_NAMES + name)
                                .collect(Collectors.joining()))
                .collect(Collectors.joining(BETWEEN_PARTS));
    }

    private static KeyColumns decode(String text) {
        return new KeyColumns(
                text.isEmpty()
                        ? List.of()
                        : Stream.of(text.split(BETWEEN_PARTS, -1))
                                .map(part -> List.of(part.split(BETWEEN_NAMES, -1)))
                                .map(words ->
                                        new Part(Boolean.parseBoolean(words.get(0)), words.subList(1, words.size())))
                                .toList());
    }
}
