package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.pipeline.internal.types.NamedConnections;
import dev.dataflow.staging.Staging;
import dev.dataflow.value.Renaming;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.springframework.beans.factory.ListableBeanFactory;

/** The handler types that every pipeline can name. The larger ones have classes of their own. */
public final class BuiltInHandlers {
    private record Type(@Override String name, BiFunction<YamlSetting, Boolean, Handler> reading)
            implements HandlerType {
        @Override
        public Handler configure(Setting settings, boolean first) {
            return reading.apply((YamlSetting) settings, first);
        }
    }

    private BuiltInHandlers() {}

    public static List<HandlerType> of(ListableBeanFactory beans) {
        return List.of(
                new Type("http", HttpHandler::configure),
                new Type("file", FileHandler::configure),
                new Type("jdbc", new JdbcHandler(new NamedConnections(beans))::configure),
                new Type("bean", new BeanHandler(beans)::configure),
                new Type("filter", (settings, first) -> filter(settings)),
                new Type("group", (settings, first) -> GroupHandler.configure(settings)),
                new Type(
                        "lookup",
                        (settings, first) -> new LookupHandler(new NamedConnections(beans)).configure(settings)),
                new Type("map", (settings, first) -> map(settings)),
                new Type("rename", (settings, first) -> rename(settings)),
                new Type("sql", (settings, first) -> sql(settings)));
    }

    /** Lets the items go on for which an expression holds. */
    private static Handler filter(YamlSetting settings) {
        Predicate<Item> condition = FilterCondition.of(settings.get("expression"));
        return new Handler.Filter(settings.get("expect_false").flag(false) ? condition.negate() : condition);
    }

    /** Gives a result made of the named values. */
    private static Handler map(YamlSetting settings) {
        RowTemplate mapping = new RowTemplate(settings.get("fields"));
        settings.scope().promise(mapping.columns());
        return new Handler.Steps((flow, name, job) -> flow.step(item -> item.with(name, mapping.apply(item))));
    }

    /** Gives the latest result with new names for some of its columns. */
    private static Handler rename(YamlSetting settings) {
        YamlSetting columns = settings.get("columns");
        Map<String, String> newNames = new LinkedHashMap<>();
        columns.entries().forEach((name, title) -> {
            if (newNames.put(title.text(), name) != null) {
                title.problem("This column is renamed twice. To copy a column, use a handler of the type map.");
            }
        });
        if (newNames.isEmpty()) {
            columns.problem("'columns' needs at least one 'new name: title' under it.");
        }
        return new Handler.Steps((flow, name, job) -> {
            Renaming renaming = new Renaming(newNames);
            return flow.step(new StepWrapper<>(
                    renaming, settings.scope(), item -> item.with(name, renaming.apply(item.result()))));
        });
    }

    /** Stages the source's results as the table {@code input}, and gives the rows of a query on it. */
    private static Handler sql(YamlSetting settings) {
        SqlTemplate query = SqlTemplate.of(settings.get("query"), YamlSetting::jobTemplate);
        Map<String, Handler.Source> tables = settings.get("tables").each(FileHandler::source);
        return new Handler.Reread((input, job) -> {
            Staging staging = Staging.of("input", input);
            for (Map.Entry<String, Handler.Source> table : tables.entrySet()) {
                staging =
                        staging.stage(table.getKey(), table.getValue().reader().apply(job));
            }
            return staging.read(query.sql(), query.parameters(Item.NONE));
        });
    }
}
