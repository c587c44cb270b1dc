package dev.dataflow.jdbc.internal;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.Missing;
import dev.dataflow.jdbc.internal.change.ChangeOptions;
import dev.dataflow.jdbc.internal.change.ChangeSetWriter;
import dev.dataflow.jdbc.internal.load.TableWriter;
import dev.dataflow.jdbc.internal.mapping.ChildList;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The options of a table's writer. Each gives a new one, which gathers its rows first if any option asks for that. */
public abstract class ConfiguredWriter implements JdbcWriter {
    protected final DatabaseAccess database;
    protected final TableOptions options;
    protected final boolean uniqueKeys;
    private final @Nullable ChangeOptions changes;

    protected ConfiguredWriter(
            DatabaseAccess database, TableOptions options, boolean uniqueKeys, @Nullable ChangeOptions changes) {
        this.database = database;
        this.options = options;
        this.uniqueKeys = uniqueKeys;
        this.changes = changes;
    }

    @Override
    public JdbcWriter updating(String... columns) {
        return with(options.updating(List.of(columns)));
    }

    @Override
    public JdbcWriter columns(Map<String, String> titles) {
        return with(options.titled(titles));
    }

    @Override
    public JdbcWriter ignoring(String... titles) {
        return with(options.ignoring(List.of(titles)));
    }

    @Override
    public JdbcWriter lookingUp(Lookup lookup) {
        return with(options.supplied(supply -> supply.lookingUp(lookup)));
    }

    @Override
    public JdbcWriter setting(String column, @Nullable Object value) {
        return with(options.supplied(supply -> supply.setting(column, value)));
    }

    @Override
    public JdbcWriter touching(String... columns) {
        return with(options.supplied(supply -> supply.touching(List.of(columns))));
    }

    @Override
    public <T> JdbcWriter children(Function<T, ? extends @Nullable Iterable<?>> list, String table, String... key) {
        return children(list, Jdbc.upsert(database.dataSource(), table, key));
    }

    @Override
    public JdbcWriter children(String list, String table, String... key) {
        return children(list, Jdbc.upsert(database.dataSource(), table, key));
    }

    @Override
    @SuppressWarnings("unchecked") // It is given the items of the caller's dataflow.
    public <T> JdbcWriter children(Function<T, ? extends @Nullable Iterable<?>> list, JdbcWriter child) {
        return with(options.withChild(new ChildList(null, (Function<Object, ?>) list, optionsOf(child))));
    }

    @Override
    public JdbcWriter children(String list, JdbcWriter child) {
        return with(options.withChild(new ChildList(list, null, optionsOf(child))));
    }

    private TableOptions optionsOf(JdbcWriter child) {
        if (child instanceof ConfiguredWriter own && own.changes == null && own.database.equals(database)) {
            return own.options;
        }
        throw new UsageException(
                "The children of '%s' are written in its transaction. Make their writer with Jdbc.insert or upsert, on the same data source."
                        .formatted(options.table()));
    }

    @Override
    public JdbcWriter childOf(String... columns) {
        return with(options.supplied(supply -> supply.inheriting(List.of(columns))));
    }

    private JdbcWriter with(TableOptions others) {
        return changes == null
                ? new TableWriter(database, others, uniqueKeys)
                : new ChangeSetWriter(database, others, changes);
    }

    @Override
    public JdbcWriter inZone(ZoneId zone) {
        return with(options.inZone(zone));
    }

    @Override
    public JdbcWriter creatingTable() {
        return with(options.creating());
    }

    @Override
    public JdbcWriter byPosition() {
        return with(options.positional());
    }

    @Override
    public JdbcWriter withUniqueKeys() {
        return changes == null ? new TableWriter(database, options, true) : with(options);
    }

    @Override
    public JdbcWriter atomic() {
        return gathering(UnaryOperator.identity());
    }

    @Override
    public JdbcWriter keepingHistory(Duration period) {
        return gathering(own -> own.keeping(period));
    }

    @Override
    public JdbcWriter holdingIf(Guard guard) {
        return gathering(own -> own.guarded(guard));
    }

    @Override
    public JdbcWriter within(String column, @Nullable Object value) {
        return gathering(own -> own.within(column)).setting(column, value);
    }

    @Override
    public JdbcWriter whenMissing(Missing missing) {
        if (options.mode() != TableOptions.Mode.UPSERT || options.key().isEmpty()) {
            throw new UsageException(
                    "A sync finds the missing rows of '%s' by their key. Make it an upsert, and name the key's columns."
                            .formatted(options.table()));
        }
        return gathering(own -> own.syncing(missing));
    }

    @Override
    public JdbcWriter allowingEmpty() {
        return gathering(ChangeOptions::allowingEmpty);
    }

    private JdbcWriter gathering(UnaryOperator<ChangeOptions> change) {
        return new ChangeSetWriter(database, options, change.apply(changes == null ? ChangeOptions.ATOMIC : changes));
    }

    protected void requireNoParent() {
        if (!options.supply().inherited().isEmpty()) {
            throw new UsageException("The writer of '%s' has childOf, but no parent. Give it to children(...)."
                    .formatted(options.table()));
        }
    }
}
