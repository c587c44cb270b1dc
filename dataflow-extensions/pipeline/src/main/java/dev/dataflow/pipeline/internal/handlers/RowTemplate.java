package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.ResultPlaceholder;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a row from each item of a pipeline, by a handler's {@code fields}.  A sync also calls it as it commits, for the keys of rejected items. */
final class RowTemplate implements Step<Item, Row> {
    private final List<Function<Item, @Nullable Object>> values = new ArrayList<>();
    private final List<Copy> copies = new ArrayList<>();
    private Header header;

    RowTemplate(YamlSetting fields) {
        List<String> names = List.copyOf(fields.entries().keySet());
        if (names.isEmpty()) {
            fields.problem("'fields' needs at least one 'name: value' under it.");
        }
        header = Header.of(names);
        for (String name : names) {
            YamlSetting field = fields.get(name);
            Optional<ResultPlaceholder> lone =
                    field.isPresent() && field.isScalar() ? field.template().loneField() : Optional.empty();
            lone.ifPresent(source -> copies.add(new Copy(name, source)));
            values.add(lone.isPresent() ? lone.get()::valueIn : field.value());
        }
    }

    /** What a handler that writes rows is given: its {@code fields}, or else the latest result. */
    static Step<Item, ?> toWrite(YamlSetting settings) {
        YamlSetting fields = settings.get("fields");
        if (!fields.isPresent()) {
            return Item::result;
        }
        settings.scope().reshape();
        return new RowTemplate(fields);
    }

    List<String> columns() {
        return header.names();
    }

    @Override
    public Row apply(Item item) {
        @Nullable Object[] row = new Object[values.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = values.get(i).apply(item);
        }
        return headerFor(item).row(row);
    }

    /** A column copied from a file is spelled as it is there, and each file of a glob may have its own way. */
    private synchronized Header headerFor(Item item) {
        for (Copy copy : copies) {
            ResultPlaceholder.Column from = copy.field.columnIn(item);
            if (from != null && !ResultPlaceholder.Column.isSame(from, copy.last)) {
                header = header.withTextSourceOf(copy.name, from.header(), from.index());
                copy.last = from;
            }
        }
        return header;
    }

    private static final class Copy {
        final String name;
        final ResultPlaceholder field;
        ResultPlaceholder.@Nullable Column last;

        Copy(String name, ResultPlaceholder field) {
            this.name = name;
            this.field = field;
        }
    }
}
