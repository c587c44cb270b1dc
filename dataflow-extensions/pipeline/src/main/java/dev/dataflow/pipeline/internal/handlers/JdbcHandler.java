package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.DataflowException;
import dev.dataflow.JobContext;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.SourceObserver;
import dev.dataflow.Step;
import dev.dataflow.UsageException;
import dev.dataflow.Writers;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Template;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcReader;
import dev.dataflow.pipeline.internal.PipelineSchedule;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.pipeline.internal.types.ChangedRows;
import dev.dataflow.pipeline.internal.types.NamedConnections;
import dev.dataflow.pipeline.internal.types.TableWriteOptions;
import dev.dataflow.value.Values;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** {@code jdbc}: reads a table or a query as the first handler; as any other, runs a query for each item or writes a table. */
record JdbcHandler(NamedConnections connections) {
    private static final Pattern CHANGE = Pattern.compile("(?i)\\s*(insert|update|delete|merge|replace|truncate)\\s");

    Handler configure(YamlSetting settings, boolean first) {
        Function<JobContext, DataSource> database = database(settings.get("connection"));
        YamlSetting table = settings.get("table");
        YamlSetting query = settings.get("query");
        if (table.isPresent() == query.isPresent()) {
            settings.problem("Give either 'table' or 'query'.");
            settings.passOver();
            return first ? new Handler.Source(job -> () -> null) : new Handler.Steps((flow, name, job) -> flow);
        }
        if (query.isPresent()
                && CHANGE.matcher(query.template().literals().get(0)).lookingAt()) {
            query.problem("A query only reads. To write rows, give 'table' instead, with 'key' for an upsert.");
        }
        if (first) {
            return source(settings, database);
        }
        return query.isPresent() ? lookup(query, database) : sink(settings, database);
    }

    private Function<JobContext, DataSource> database(YamlSetting connection) {
        Optional<String> name = connection.as(connections::checked);
        return job -> connections.get(name, job);
    }

    private static Handler source(YamlSetting settings, Function<JobContext, DataSource> database) {
        if (settings.get("changes_of").isPresent()) {
            return changes(settings, database);
        }
        YamlSetting query = settings.get("query");
        BiFunction<DataSource, Item, JdbcReader<Row>> reader;
        if (query.isPresent()) {
            SqlTemplate sql = SqlTemplate.of(query, YamlSetting::template);
            reader = (source, item) -> Jdbc.query(source, sql.sql(), sql.parameters(item));
        } else {
            Template table = settings.get("table").template();
            reader = (source, item) -> Jdbc.read(source, table.text(item));
        }
        String[] order = settings.get("order_by").texts().toArray(String[]::new);
        Optional<ZoneId> zone = settings.get("zone").as(PipelineSchedule::zone);
        return new Handler.Source(job -> {
            JdbcReader<Row> plain = reader.apply(database.apply(job), Item.NONE);
            JdbcReader<Row> rows = zone.map(plain::inZone).orElse(plain);
            return order.length == 0 ? rows : rows.orderedBy(order);
        });
    }

    private static Handler changes(YamlSetting settings, Function<JobContext, DataSource> database) {
        YamlSetting changesOf = settings.get("changes_of");
        Template jobId = changesOf.jobTemplate();
        if (settings.get("query").isPresent()) {
            changesOf.problem("'changes_of' gives what a job has changed in a table. Give 'table' instead of 'query'.");
            return new Handler.Source(job -> () -> null);
        }
        if (jobId.literals().size() == 1) {
            changesOf.as(JdbcHandler::jobId);
        }
        Template table = settings.get("table").jobTemplate();
        settings.scope().sourceIsChanges();
        return new Handler.Source(
                job -> new ChangedRows(database.apply(job), table.text(Item.NONE), jobId(jobId.text(Item.NONE))));
    }

    private static long jobId(String text) {
        if (!text.strip().matches("\\d{1,18}")) {
            throw new UsageException("'changes_of' takes a job's id, which %s is not.".formatted(Values.quote(text)));
        }
        return Long.parseLong(text.strip());
    }

    private static Handler lookup(YamlSetting query, Function<JobContext, DataSource> database) {
        SqlTemplate sql = SqlTemplate.of(query, YamlSetting::template);
        PlaceholderScope scope = query.scope();
        if (!QueryCache.isSteady(sql.sql())) {
            scope.mayChangeData();
        }
        return new Handler.Steps((flow, name, job) -> {
            DataSource source = database.apply(job);
            SourceObserver watermark = SourceObserver.of(job.watermark());
            QueryCache cache = new QueryCache(sql.sql(), source);
            return flow.expand(item -> {
                @Nullable Object[] parameters = sql.parameters(item);
                Callable<List<Row>> ask = () -> readAll(Jdbc.query(source, sql.sql(), parameters), scope.run());
                List<Row> found = scope.changesData() ? ask.call() : cache.get(parameters, scope.run(), ask);
                if (found.isEmpty() && watermark.isUsed()) {
                    String text =
                            "'%s' found no row for some items, which count as filtered. The watermark passes them, so they do"
                                    + " not come again when the row does. To read them again, move it back with state:set.";
                    scope.run().notice("nothing found by " + name, text.formatted(name));
                }
                return found.stream().map(row -> item.with(name, row)).toList();
            });
        });
    }

    private static List<Row> readAll(JdbcReader<Row> reader, RunContext run) throws Exception {
        List<Row> found = new ArrayList<>();
        try (reader) {
            reader.open(run);
            for (Row row = reader.read(); row != null; row = reader.read()) {
                found.add(row);
            }
        } catch (DataflowException e) {
            // To a reader any refusal is fatal. Here one item's value may be at fault, so the engine judges.
            throw e.getCause() instanceof SQLException refusal ? refusal : e;
        }
        return found;
    }

    private static Handler sink(YamlSetting settings, Function<JobContext, DataSource> database) {
        Template table = settings.get("table").jobTemplate();
        TableWriteOptions options = OptionRecords.read(settings, TableWriteOptions.class);
        options.check((path, message) -> OptionRecords.at(settings, path).problem(message));
        if (options.changes().missing().isPresent() && settings.scope().isIncremental()) {
            settings.get("missing")
                    .problem(
                            "The source brings only what has changed, so a sync would take all other rows for missing. Remove 'missing', or read the whole source.");
        }
        YamlSetting matches = settings.get("hold_if").get("matches");
        List<ExpressionGuard> guards = ExpressionGuard.allOf(matches);
        if (!guards.isEmpty()) {
            options.checkGuarded(matches::problem);
        }
        Step<Item, ?> row = RowTemplate.toWrite(settings);
        return new Handler.Sink((handler, job) -> Writers.converting(
                handler,
                row,
                options.writer(
                        database.apply(job),
                        table.text(Item.NONE),
                        /* uniqueKeys= */ false,
                        guards.stream()
                                .flatMap(guard -> guard.guards(settings.scope()))
                                .toList(),
                        job)));
    }
}
