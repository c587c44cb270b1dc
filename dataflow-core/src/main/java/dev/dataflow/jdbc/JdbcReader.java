package dev.dataflow.jdbc;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.JobContext;
import dev.dataflow.Origin;
import dev.dataflow.Partition;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.SourceObserver;
import dev.dataflow.internal.EncodedRow;
import dev.dataflow.internal.HeldConnections;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.read.DatabaseClock;
import dev.dataflow.jdbc.internal.read.KeyOrder;
import dev.dataflow.jdbc.internal.read.KeyRange;
import dev.dataflow.jdbc.internal.read.ReadSelection;
import dev.dataflow.jdbc.internal.read.ReadSession;
import dev.dataflow.jdbc.internal.read.RowCursor;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import dev.dataflow.jdbc.internal.read.TableScan;
import dev.dataflow.value.FromRow;
import dev.dataflow.value.JobSpellings;
import dev.dataflow.value.ToRow;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Streams a table or a query, on a connection of its own. {@link Jdbc} makes one; each option gives a new reader.
 *
 * @param <T> the type of the items
 */
public final class JdbcReader<T> implements Reader<T> {
    private final DatabaseAccess database;
    private final ReadSelection selection;
    private final Class<T> type;
    private final @Nullable KeyRange range;
    private final @Nullable ZoneId zone;
    private @Nullable Connection connection;
    private Runnable release = () -> {};
    private ConnectionReset sorting = ConnectionReset.NOTHING;
    private @Nullable RowCursor cursor;
    private @Nullable Header header;
    private @Nullable FromRow<T> fromRow;
    private @Nullable KeyOrder order;
    private @Nullable Position position;
    private @Nullable Row row;
    private @Nullable String alreadyRead;

    /** Whether rows are handed on undecoded, since their target may take them so. */
    private boolean defers;

    private JdbcReader(
            DatabaseAccess database,
            ReadSelection selection,
            Class<T> type,
            @Nullable KeyRange range,
            @Nullable ZoneId zone) {
        this.zone = zone;
        this.range = range;
        this.database = database;
        this.selection = selection;
        this.type = type;
    }

    static JdbcReader<Row> of(DataSource dataSource, ReadSelection selection) {
        return new JdbcReader<>(new DatabaseAccess(dataSource), selection, Row.class, null, null);
    }

    /** Gives records or beans, whose components are matched to the columns by name. */
    public <R> JdbcReader<R> as(Class<R> other) {
        return new JdbcReader<>(database, selection, other, range, zone);
    }

    /** Reads only the rows that meet this SQL condition, which has a parameter for each {@code ?}. */
    public JdbcReader<T> where(String condition, @Nullable Object... parameters) {
        return new JdbcReader<>(database, selection.where(new SqlQuery(condition, parameters)), type, range, zone);
    }

    /**
     * Reads in the order of these columns, and resumes by them. They must never be null. A table's primary key breaks
     * ties; in a query, two rows that tie fail the run.
     */
    public JdbcReader<T> orderedBy(String... columns) {
        return new JdbcReader<>(database, selection.orderedBy(List.of(columns)), type, range, zone);
    }

    /** Takes the source's times without an offset to be in this zone, wherever they become instants. */
    public JdbcReader<T> inZone(ZoneId other) {
        return new JdbcReader<>(database, selection, type, range, other);
    }

    /**
     * Splits the rows into at most so many ranges of a column's values, with about as many rows in each. The column
     * should have an index, and must not change while the job runs.
     */
    public List<Partition> partitions(String column, int count) throws SQLException {
        Partition.checkCount(count);
        return database.look((borrowed, dialect) -> {
            try {
                return KeyRange.split(selection, column, count, dialect.reading(borrowed, selection));
            } catch (SQLException e) {
                throw new DataflowException(
                        "The %s could not be split: %s".formatted(selection.name(), dialect.reason(e)), e);
            }
        });
    }

    /** Reads only the range that is the job's partition; everything in a job that is none. */
    public JdbcReader<T> partitionOf(JobContext job) {
        return new JdbcReader<>(
                database, selection, type, job.partition().map(KeyRange::of).orElse(null), zone);
    }

    @Override
    public void open(RunContext context) throws SQLException {
        connection = database.connect();
        release = HeldConnections.hold(database.dataSource());
        JdbcDialect dialect = JdbcDialect.of(connection);
        SourceObserver watermark = SourceObserver.of(context.job().watermark());
        try {
            if (watermark.needsClock()) {
                DatabaseClock.report(connection, zone, watermark, context);
            }
            ReadSession session = dialect.reading(connection, selection);
            TableScan scan = TableScan.of(range == null ? selection : range.narrow(selection, dialect), session);
            RowCursor.Wanted wanted = new RowCursor.Wanted(scan.types(), type != Row.class, scan.columns());
            List<Object> from = List.of();
            if (!scan.key().isEmpty()) {
                order = new KeyOrder(scan);
                String resumed = context.resumeFrom().orElse(null);
                from = resumed == null ? from : order.decode(resumed);
                position = resumed == null ? order.beginning() : () -> resumed;
                alreadyRead = resumed;
                if (resumed != null) {
                    reportOrder(scan.key().get(0).name(), watermark);
                }
                if (!from.isEmpty()) {
                    scan.refuseTieAt(from, wanted);
                }
                sorting = session.sortWhole(scan);
            }
            cursor = session.run(scan.query(from), wanted);
            header = Header.of(scan.shown(cursor.names()));
            defers = type == Row.class && cursor.encodes() && !scan.columns().isEmpty();
        } catch (SQLException e) {
            throw new DataflowException(
                    "The %s could not be read: %s".formatted(selection.name(), dialect.reason(e)), e);
        }

        if (zone != null) {
            header = header.withTextSource(new Header.TextSource(List.of(), null, null, zone));
            JobSpellings.note(header, context);
        } else if (dialect.types().keepsInstantsWithoutOffset()) {
            JobSpellings.noteUtcByConvention(context);
        }
        if (order != null) {
            order.start(header);
        }
        fromRow = FromRow.to(type, context);
        fromRow.prepare(header);
    }

    private void reportOrder(String column, SourceObserver watermark) {
        // An id and a version may well have the same value in a row.
        boolean mayBeFollowed = !selection.boundsOnlyOthers(column);
        watermark.resumesBy(column, value -> {
            Row latest = row;
            return mayBeFollowed && latest != null && value.equals(latest.text(column));
        });
    }

    @Override
    public @Nullable T read() throws SQLException {
        @Nullable Object[] values = defers ? nextKey() : nextValues();
        if (values == null) {
            return null;
        }
        if (order != null) {
            position = order.advance(values);
            // A resumed query begins at the checkpoint's own row, so that a tie with it shows.
            boolean again = alreadyRead != null && alreadyRead.equals(position.encode());
            alreadyRead = null;
            if (again) {
                return read();
            }
        }
        return requireNonNull(fromRow).apply(requireNonNull(row));
    }

    private @Nullable Object @Nullable [] nextValues() throws SQLException {
        @Nullable Object[] values = requireNonNull(cursor).next();
        if (values != null) {
            int shown = requireNonNull(header).size();
            row = header.row(values.length == shown ? values : Arrays.copyOf(values, shown));
        }
        return values;
    }

    /** As {@link #nextValues}, with null for all but those by which it resumes. */
    private @Nullable Object @Nullable [] nextKey() throws SQLException {
        EncodedRow encoded = requireNonNull(cursor).nextEncoded();
        if (encoded == null) {
            return null;
        }
        row = encoded.asRow(requireNonNull(header));
        return order == null ? new Object[0] : order.keyIn(encoded);
    }

    @Override
    public Origin origin() {
        return new Origin(0, row, 0);
    }

    @Override
    public @Nullable Position position() {
        return position;
    }

    private T restore(Row input, RunContext context) {
        if (fromRow == null) {
            fromRow = FromRow.to(type, context);
        }
        return fromRow.apply(input);
    }

    @Override
    public ReaderTraits<T> traits() {
        return Reader.super
                .traits()
                .withName(selection.name())
                .withHeader(type == Row.class ? header : ToRow.headerOf(type))
                .withRestorer(this::restore);
    }

    @Override
    public void close() throws IOException {
        release.run();
        release = () -> {};
        try (Connection borrowed = connection;
                ConnectionReset sorted = sorting;
                RowCursor open = cursor) {
            sorting = ConnectionReset.NOTHING;
            connection = null;
            cursor = null;
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
