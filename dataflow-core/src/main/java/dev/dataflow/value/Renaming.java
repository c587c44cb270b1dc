package dev.dataflow.value;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.value.internal.NearestName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The step that {@link dev.dataflow.DataflowBuilder#rename} adds. It {@link Row#renamed(Map) renames} the columns of rows,
 * maps, records and beans, and fails the job if the source lacks one.
 */
public final class Renaming implements Step<Object, Row> {

    private final Map<String, String> newNames;
    private final ToRow toRow = new ToRow();
    private @Nullable RunContext context;
    private @Nullable Header header;
    private Map<String, String> present = Map.of();

    /** @param newNames from the old name to the new */
    public Renaming(Map<String, String> newNames) {
        this.newNames = Collections.unmodifiableMap(new LinkedHashMap<>(newNames));
    }

    @Override
    public void open(RunContext run) {
        context = run;
        header = null;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public synchronized Row apply(Object item) {
        Row row = toRow.apply(item);
        try {
            if (row.header() != header) {
                present = expectedIn(row.header());
            }
            Row renamed = row.renamed(present);
            header = row.header();
            return renamed;
        } catch (IllegalArgumentException e) {
            // Where other items had the columns and this is no new file, the fault is with this item.
            boolean ofSource = header == null
                    || (!row.header().isSparse()
                            && row.header()
                                    .textSource()
                                    .filter(text -> !text.firstRows().isEmpty())
                                    .isPresent());
            header = ofSource ? null : Header.of();
            String reason = String.valueOf(e.getMessage());
            throw ofSource ? new DataflowException(reason, e) : new RejectedItemException(reason, e);
        }
    }

    /** JSON objects may lack a key. The job remembers which, since a replayed row does not show that it was one. */
    private Map<String, String> expectedIn(Header given) {
        Names names = Names.of(given.names());
        Map<String, String> expected = new LinkedHashMap<>(newNames);
        for (String old : newNames.keySet()) {
            if (context != null && names.indexOf(old) < 0) {
                Decision<Boolean> optional = Decision.flag("rename may lack:" + old);
                if (given.isSparse()) {
                    context.settle(optional, () -> true);
                    context.notice(
                            "rename:" + old,
                            "The first objects have no key '%s' to rename. %sCorrect it if it is mistyped."
                                    .formatted(old, NearestName.titleHint(List.of(old), given.names())));
                }
                context.settled(optional).ifPresent(any -> expected.remove(old));
            }
        }
        return expected;
    }

    @Override
    public String name() {
        return "rename";
    }
}
