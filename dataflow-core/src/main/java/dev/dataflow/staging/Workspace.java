package dev.dataflow.staging;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;

/** The temporary database of one run, and the readers that have filled it. */
final class Workspace implements AutoCloseable {
    private static final int CACHE_KIB = 32 * 1024;
    private static final int STEPS_BETWEEN_STOP_CHECKS = 1_000_000;
    private static final String BEFORE_CHANGE = "dataflow_before_change";

    private final RunContext context;
    private final Connection connection;
    private final SetAside rejected;
    private final List<Reader<?>> readers = new ArrayList<>();
    private Header.@Nullable TextSource spelling;
    private boolean hasTables;

    Workspace(RunContext context) throws SQLException {
        this.context = context;
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.OFF);
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setTempStore(SQLiteConfig.TempStore.FILE);
        config.setCacheSize(-CACHE_KIB);
        config.setGetGeneratedKeys(false);
        // The driver already lets one thread in at a time.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        // Renaming a table must leave the views on it as they are.
        config.setLegacyAlterTable(true);
        // With no name, SQLite makes a private file and unlinks it at once, so that not even kill -9 leaves it behind.
        connection = config.createConnection("jdbc:sqlite:");
        // SQL may come from a job's options, and must not reach other files through ATTACH or VACUUM INTO.
        connection.unwrap(SQLiteConnection.class).setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
        ProgressHandler.setHandler(connection, STEPS_BETWEEN_STOP_CHECKS, new ProgressHandler() {
            @Override
            protected int progress() {
                return isStopping() ? 1 : 0;
            }
        });
        connection.setAutoCommit(false);
        rejected = new SetAside(connection);
    }

    void stage(String table, Reader<?> reader) throws Exception {
        readers.add(reader);
        reader.open(context);
        Header header = reader.header();
        if (header != null) {
            header.textSource().ifPresent(this::learn);
        }
        fill(table, reader, header);
    }

    private void learn(Header.TextSource source) {
        Header.TextSource known = Objects.requireNonNullElse(spelling, new Header.TextSource(List.of(), null, null));
        List<Row> rows = new ArrayList<>(known.firstRows());
        rows.addAll(source.firstRows());
        spelling = new Header.TextSource(
                rows,
                known.locale() != null ? known.locale() : source.locale(),
                known.dateFormat() != null ? known.dateFormat() : source.dateFormat());
    }

    /** @param ifEmpty the columns that the table gets if no row is left to show them */
    void change(String table, Step<Row, Row> step, Step<Header, Header> ifEmpty) throws Exception {
        execute(Script.of("ALTER TABLE %s RENAME TO %s".formatted(Script.quote(table), BEFORE_CHANGE), List.of()));
        step.open(context);
        try (Rows rows = query(Script.of("SELECT * FROM " + BEFORE_CHANGE, List.of()))) {
            fill(table, new Changed(rows, step), ifEmpty.apply(rows.header()));
        } finally {
            step.close();
        }
        execute(Script.of("DROP TABLE " + BEFORE_CHANGE, List.of()));
    }

    private static final class Changed implements Reader<Row> {
        private final Rows rows;
        private final Step<Row, Row> step;
        private @Nullable Row current;

        Changed(Rows rows, Step<Row, Row> step) {
            this.rows = rows;
            this.step = step;
        }

        @Override
        public @Nullable Row read() throws Exception {
            current = rows.next();
            try {
                return current == null ? null : Objects.requireNonNull(step.apply(current), "The step returned null.");
            } catch (Exception e) {
                throw Batch.isItemFault(e)
                        ? new RejectedItemException(Objects.requireNonNullElseGet(e.getMessage(), e::toString), e)
                        : e;
            }
        }

        @Override
        public @Nullable Row input() {
            return current;
        }
    }

    private void fill(String table, Reader<?> reader, @Nullable Header ifEmpty) throws Exception {
        ToRow toRow = new ToRow();
        FirstRows first = new FirstRows();
        List<Long> lines = new ArrayList<>();
        Row row = next(table, reader, toRow);
        for (; row != null && !first.isFull(); row = next(table, reader, toRow)) {
            first.add(row);
            lines.add(reader.line());
        }
        try (StagedTable target = new StagedTable(connection, table, first.rows())) {
            for (int i = 0; i < lines.size(); i++) {
                add(table, target, first.rows().get(i), lines.get(i));
            }
            for (; row != null; row = next(table, reader, toRow)) {
                add(table, target, row, reader.line());
            }
            target.flush();
            if (!target.exists() && ifEmpty != null) {
                target.addColumns(ifEmpty);
            }
            hasTables |= target.exists();
        } catch (SQLiteException e) {
            throw failure("The table '%s' could not be staged".formatted(table), e);
        }
    }

    private void add(String table, StagedTable target, Row row, long line) throws SQLException {
        try {
            target.add(row);
        } catch (RejectedItemException e) {
            rejected.add(table, line, String.valueOf(e.getMessage()), row);
        }
    }

    private @Nullable Row next(String table, Reader<?> reader, ToRow toRow) throws Exception {
        while (!isStopping()) {
            try {
                if (reader.ready()) {
                    Object item = reader.read();
                    rejected.sawGood();
                    return item == null ? null : toRow.apply(item);
                }
            } catch (RejectedItemException e) {
                rejected.add(table, reader.line(), String.valueOf(e.getMessage()), reader.input());
            }
        }
        throw new InterruptedException("Staging was stopped.");
    }

    private boolean isStopping() {
        return context.isStopping() || Thread.currentThread().isInterrupted();
    }

    void execute(Script script) throws InterruptedException {
        try (Statement statement = connection.createStatement()) {
            if (script.parameters().isEmpty()) {
                statement.executeUpdate(script.whole());
            } else {
                try (PreparedStatement last = prepare(script)) {
                    last.execute();
                }
            }
        } catch (SQLException e) {
            throw failure(script, e);
        }
    }

    Rows query(Script script) throws InterruptedException {
        try {
            return new Rows(prepare(script), spelling);
        } catch (SQLException e) {
            throw failure(script, e);
        }
    }

    private PreparedStatement prepare(Script script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(script.leading());
        }
        PreparedStatement last = connection.prepareStatement(script.last());
        int wanted = last.getParameterMetaData().getParameterCount();
        if (wanted != script.parameters().size()) {
            throw new SQLException("it has %d parameters, but %d were given"
                    .formatted(wanted, script.parameters().size()));
        }
        for (int i = 0; i < wanted; i++) {
            last.setObject(i + 1, Kind.stored(script.parameters().get(i), "?"));
        }
        return last;
    }

    DataflowException failure(Script script, SQLException cause) throws InterruptedException {
        return failure("The SQL %s failed".formatted(Values.quote(script.whole())), cause);
    }

    private DataflowException failure(String what, SQLException cause) throws InterruptedException {
        if (isStopping()) {
            throw new InterruptedException("Staging was stopped.");
        }
        String reason = String.valueOf(cause.getMessage()).replaceFirst("(?s)^\\[SQLITE_\\w+] [^(]*\\((.*)\\)$", "$1");
        String mend = reason.startsWith("no such") ? " The staged tables are: " + tables() + "." : "";
        return new DataflowException("%s: %s.%s".formatted(what, reason, mend), cause);
    }

    private String tables() {
        String sql = """
                SELECT group_concat(name || ' (' || (SELECT group_concat(name, ', ') FROM pragma_table_info(t.name))
                       || ')', '; ')
                FROM sqlite_schema t WHERE type = 'table'""";
        try (Statement statement = connection.createStatement()) {
            return Objects.requireNonNullElse(statement.executeQuery(sql).getString(1), "none");
        } catch (SQLException e) {
            return "unknown";
        }
    }

    /** Whether no staged reader had a row or could name its columns. */
    boolean isVoid() {
        return !hasTables;
    }

    SetAside rejected() {
        return rejected;
    }

    void finish() throws Exception {
        for (Reader<?> reader : readers) {
            reader.finish();
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        try (connection) {
            IOUtils.close(
                    readers.stream().<Closeable>map(reader -> reader::close).toArray(Closeable[]::new));
        }
    }
}
