package dev.dataflow.cli.internal.inspect;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.DisplayText;
import dev.dataflow.cli.internal.render.TextTable;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.FormatReader;
import dev.dataflow.format.Formats;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.value.Names;
import dev.dataflow.value.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What reading a whole file has shown, as JSON and as text. */
public final class FileReport {
    private static final int REJECTIONS_SHOWN = 10;

    private final Path file;
    private final String format;
    private final Map<String, String> details;
    private final Result result;
    private final List<InspectedColumn> columns;
    private final String table;
    private final TableSource database;
    private final Map<String, ?> givenOptions;

    /**
     * Reads the file.
     *
     * @param givenOptions the options as the user has typed them
     */
    public FileReport(Path file, ReadOptions options, Map<String, ?> givenOptions, TableSource database) {
        Format chosen = Formats.of(file.toString(), options.format());
        FormatReader<Row> reader = new FormatReader<>(chosen, FileSource.of(file), Row.class, options);
        FileSurvey survey = new FileSurvey(options);
        this.result = DataflowBuilder.from(reader)
                .writer(survey)
                .failAfterRejectionsInARow(Integer.MAX_VALUE)
                .run();
        this.columns = survey.columns().stream().map(database::fitted).toList();
        if (columns.isEmpty()) {
            throw new DataflowException(
                    result.rejections().isEmpty()
                            ? "%s has no columns. Check that it is the right file.".formatted(file)
                            : "%s has no row that can be read. %s"
                                    .formatted(file, result.rejections().get(0).reason()));
        }
        this.file = file;
        this.format = chosen.names().get(0);
        this.details = reader.details();
        this.table = Identifiers.snakeCase(
                file.getFileName().toString().replaceFirst("(?i)\\.\\w+(\\.gz)?$", ""), "imported");
        this.database = database;
        this.givenOptions = givenOptions;
    }

    public Map<String, @Nullable Object> toJson() {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("format", format);
        json.put("charset", details.get("charset"));
        json.put("delimiter", details.get("delimiter"));
        json.put("rows", result.written());
        json.put("rejected", result.rejected());
        json.put(
                "rejections",
                firstRejections().stream()
                        .map(it -> new TreeMap<>(Map.of("line", it.line(), "reason", it.reason())))
                        .toList());
        json.put("notices", notices());
        List<String> sqlTypes = database.typesOf(columns);
        json.put(
                "columns",
                IntStream.range(0, columns.size())
                        .mapToObj(i -> toJson(columns.get(i), sqlTypes.get(i)))
                        .toList());
        json.put("record", RecordSource.of(table, columns));
        json.put("createTable", database.createTable(table, columns));
        json.put("importOptions", importOptions());
        return json;
    }

    private static Map<String, Object> toJson(InspectedColumn column, String sqlType) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("title", column.title());
        json.put("name", column.name());
        json.put("type", column.kind().javaType.getSimpleName());
        json.put("sqlType", sqlType);
        json.put("nullable", column.nullable());
        return json;
    }

    public void print(CommandTerminal terminal) {
        String delimiter = details.get("delimiter");
        terminal.print(new TextTable()
                .field("Format", format)
                .field("Charset", details.get("charset"))
                .field("Delimiter", "\t".equals(delimiter) ? "tab" : delimiter == null ? null : Values.quote(delimiter))
                .field("Rows", DisplayText.number(result.written()))
                .field("Bad lines", DisplayText.number(result.rejected())));
        firstRejections().forEach(it -> terminal.print("  line %d: %s".formatted(it.line(), it.reason())));
        TextTable list = new TextTable("TITLE", "NAME", "TYPE", "NULLABLE");
        columns.forEach(it ->
                list.row(it.title(), it.name(), it.kind().javaType.getSimpleName(), it.nullable() ? "yes" : "no"));
        terminal.print("");
        terminal.print(list);
        Stream.of(
                        String.join("\n", notices()),
                        RecordSource.of(table, columns),
                        database.createTable(table, columns),
                        "execute import '%s'"
                                .formatted(PlainJson.write(importOptions()).replace("'", "'\\''")))
                .filter(block -> block != null && !block.isEmpty())
                .forEach(block -> ("\n" + block).lines().forEach(terminal::print));
    }

    private List<Rejection> firstRejections() {
        return result.rejections().stream().limit(REJECTIONS_SHOWN).toList();
    }

    private List<String> notices() {
        List<String> notices = new ArrayList<>(result.notices());
        columns.stream()
                .filter(column -> column.doubt() != null)
                .forEach(column -> notices.add("Kept as text: " + column.doubt()));
        if (RecordSource.of(table, columns) == null) {
            notices.add("There are more columns than a record can have components. Read the file as rows.");
        }
        return notices;
    }

    /** Those of the type {@code import} that load this file into the table. */
    private Map<String, Object> importOptions() {
        int[] matches = Names.match(
                columns.stream().map(InspectedColumn::name).toList(),
                columns.stream().map(InspectedColumn::title).toList());
        Map<String, String> titles = new LinkedHashMap<>();
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] != i) {
                titles.put(columns.get(i).name(), columns.get(i).title());
            }
        }
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("from", file.toString());
        options.put("table", table);
        options.put("columns", titles);
        options.put("read", givenOptions);
        options.values().removeIf(Map.of()::equals);
        return options;
    }
}
