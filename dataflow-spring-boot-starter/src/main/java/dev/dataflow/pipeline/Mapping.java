package dev.dataflow.pipeline;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a row of the named values from each item. For one thread at a time. */
final class Mapping implements Step<Item, Row> {
    private final Header plain;
    private final List<Function<Item, @Nullable Object>> values = new ArrayList<>();
    private final Map<Integer, Field> copied = new LinkedHashMap<>();
    private @Nullable Header header;

    Mapping(Setting fields) {
        Map<String, Setting> entries = fields.entries();
        if (entries.isEmpty()) {
            fields.problem("'fields' needs at least one 'name: value' under it.");
        }
        plain = Header.of(List.copyOf(entries.keySet()));
        for (Setting entry : entries.values()) {
            YamlSetting field = YamlSetting.of(entry);
            Optional<Field> lone =
                    field.isPresent() && field.isScalar() ? field.template().loneField() : Optional.empty();
            lone.ifPresent(source -> copied.put(values.size(), source));
            values.add(lone.isPresent() ? lone.get()::valueIn : field.value());
        }
    }

    /** What a handler that writes rows is given: its {@code fields}, or else the latest result. */
    static Step<Item, ?> toWrite(Setting settings) {
        Setting fields = settings.get("fields");
        if (!fields.isPresent()) {
            return Item::result;
        }
        YamlSetting.of(settings).scope().reshape();
        return new Mapping(fields);
    }

    List<String> columns() {
        return plain.names();
    }

    @Override
    public Row apply(Item item) {
        @Nullable Object[] row = new Object[values.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = values.get(i).apply(item);
        }
        if (header == null) {
            header = withSpelling(item);
        }
        return header.row(row);
    }

    /** A column copied from a file keeps the first rows that show how the file spells its numbers and dates. */
    private Header withSpelling(Item item) {
        Header.TextSource source = null;
        List<@Nullable Object[]> samples = new ArrayList<>();
        for (Map.Entry<Integer, Field> copy : copied.entrySet()) {
            Field.Column column = copy.getValue().columnIn(item);
            if (column != null && column.header().textSource().isPresent()) {
                source = column.header().textSource().get();
                for (int i = 0; i < source.firstRows().size(); i++) {
                    if (i == samples.size()) {
                        samples.add(new Object[values.size()]);
                    }
                    samples.get(i)[copy.getKey()] = source.firstRows().get(i).get(column.index());
                }
            }
        }
        return source == null
                ? plain
                : plain.withTextSource(new Header.TextSource(
                        samples.stream().map(plain::row).toList(), source.locale(), source.dateFormat()));
    }
}
