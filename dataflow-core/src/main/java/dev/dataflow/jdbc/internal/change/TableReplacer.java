package dev.dataflow.jdbc.internal.change;

import dev.dataflow.ForwardingWriter;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.jdbc.ReplacingWriter;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of a replace, which is an atomic insert that first deletes all rows. */
public final class TableReplacer extends ForwardingWriter<Object>
        implements ReplacingWriter, BulkLoad.Provider<Object> {
    private final DatabaseAccess database;
    private final TableOptions options;
    private final ReplaceGuards guards;
    private final ChangeSetWriter writer;

    public TableReplacer(DatabaseAccess database, TableOptions options, ReplaceGuards guards) {
        this(database, options, guards, new ChangeSetWriter(database, options, ChangeOptions.replacing(guards)));
    }

    private TableReplacer(DatabaseAccess database, TableOptions options, ReplaceGuards guards, ChangeSetWriter writer) {
        super(writer);
        this.database = database;
        this.options = options;
        this.guards = guards;
        this.writer = writer;
    }

    @Override
    public ReplacingWriter allowingEmpty() {
        return with(new ReplaceGuards(guards.leastShare(), true, guards.mayHaveRejections()));
    }

    @Override
    public ReplacingWriter allowingShrinkTo(double share) {
        return with(new ReplaceGuards(share, guards.mayBeEmpty(), guards.mayHaveRejections()));
    }

    @Override
    public ReplacingWriter allowingRejections() {
        return with(new ReplaceGuards(guards.leastShare(), guards.mayBeEmpty(), true));
    }

    @Override
    public ReplacingWriter byPosition() {
        return new TableReplacer(database, options.positional(), guards);
    }

    @Override
    public ReplacingWriter columns(Map<String, String> titles) {
        return new TableReplacer(database, options.titled(titles), guards);
    }

    @Override
    public ReplacingWriter ignoring(String... titles) {
        return new TableReplacer(database, options.ignoring(List.of(titles)), guards);
    }

    @Override
    public ReplacingWriter inZone(ZoneId zone) {
        return new TableReplacer(database, options.inZone(zone), guards);
    }

    private ReplacingWriter with(ReplaceGuards other) {
        return new TableReplacer(database, options, other);
    }

    @Override
    public @Nullable BulkLoad<Object, ?> bulkLoad(RowPacker packer) {
        return writer.bulkLoad(packer);
    }
}
