package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import java.util.ArrayList;
import java.util.List;

/** Lines that wait in memory to be one group, within the limits on its size. */
final class HeldLines {
    final List<Line> lines = new ArrayList<>();
    long bytes;
    private final Grouping grouping;

    HeldLines(Grouping grouping) {
        this.grouping = grouping;
    }

    void add(Line line) {
        lines.add(line);
        bytes += line.bytes;
        if (lines.size() > grouping.maxLines() || (bytes > grouping.maxBytes() && lines.size() > 1)) {
            throw tooLarge();
        }
    }

    private DataflowException tooLarge() {
        Line first = lines.get(0);
        String size = lines.size() > grouping.maxLines()
                ? grouping.maxLines() + " lines"
                : grouping.maxBytes() / 1_000_000 + " MB";
        String bad = lines.stream()
                .filter(Line::isBad)
                .findFirst()
                .map(line -> " That counts bad lines, and the groups that they may belong to. The first is %s: %s"
                        .formatted(line.outcome.place(), line.outcome.reason()))
                .orElse("");
        return new DataflowException(
                "The group %sthat begins at %s%s has more than %s. See whether the key is the right one, or raise maxGroupSize (in YAML, max_size).%s"
                        .formatted(
                                first.text.isEmpty() ? "" : KeyText.shown(first.text) + " ",
                                first.outcome.place(),
                                first.file.isEmpty() ? "" : " of " + first.file,
                                size,
                                bad));
    }
}
