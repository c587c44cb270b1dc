package dev.dataflow.cli.internal.inspect;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes all the rows of a file, and keeps only what each column's values have in common. */
final class FileSurvey implements Writer<Row> {
    private final ReadOptions options;
    private final Map<String, ColumnSurvey> byTitle = new LinkedHashMap<>();
    private @Nullable Header header;
    private List<ColumnSurvey> current = List.of();
    private long rows;

    FileSurvey(ReadOptions options) {
        this.options = options;
    }

    @Override
    public void prepare(RunContext run) {
        run.header().ifPresent(this::adopt);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Two files may have the same titles and other spellings.
    public void write(Row row) {
        if (row.header() != header) {
            adopt(row.header());
        }
        rows++;
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            if (value != null) {
                current.get(i).add(value);
            }
        }
    }

    private void adopt(Header next) {
        header = next;
        // As a load would, this takes a later file's Price for the first one's price.
        List<ColumnSurvey> known = List.copyOf(byTitle.values());
        int[] matches = Names.match(next.names(), List.copyOf(byTitle.keySet()));
        current = new ArrayList<>();
        for (int i = 0; i < matches.length; i++) {
            ColumnSurvey column = matches[i] >= 0
                    ? known.get(matches[i])
                    : byTitle.computeIfAbsent(next.names().get(i), title -> new ColumnSurvey(title, options));
            column.readFrom(next.textSource(i).orElse(null));
            current.add(column);
        }
    }

    List<InspectedColumn> columns() {
        List<ColumnSurvey> all = List.copyOf(byTitle.values());
        List<String> names = Identifiers.forColumns(List.copyOf(byTitle.keySet()));
        Set<Character> marks =
                all.stream().flatMap(column -> column.marks().stream()).collect(Collectors.toSet());
        return IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i).result(names.get(i), rows, marks))
                .toList();
    }
}
