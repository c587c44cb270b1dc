package dev.dataflow.jdbc.internal.history;

import static java.util.Objects.requireNonNull;

import dev.dataflow.RejectedItemException;
import dev.dataflow.RowChange;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.relation.RowTree;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the statements that undo one change, with those of the row's children. */
final class ReversedRow {
    final RowEdits edits = new RowEdits();
    private final RowChange change;
    private final @Nullable Map<String, @Nullable Object> current;

    /** The rows that are to be deleted, by what may refer to them. */
    private final Map<Referrers, List<Map<String, @Nullable Object>>> doomed = new HashMap<>();

    /** One table of the tree. */
    private record Level(RowTree tree, TreeOutline outline, Referrers referrers, List<TableColumn> id, int depth) {
        Level below(int list) {
            RowTree.Branch branch = tree.branches().get(list);
            return new Level(
                    branch.tree(),
                    outline.children().get(list),
                    referrers.below(list),
                    branch.tree().table().identity().orElse(branch.foreign()),
                    depth + 1);
        }

        boolean isTouched(TableColumn column) {
            return outline.touched().contains(column.name());
        }

        RejectedItemException conflict(String what) {
            return new RejectedItemException(
                    (depth == 1 ? "It" : "A child of it in '%s'".formatted(tree.table())) + " " + what + ".");
        }
    }

    /**
     * @param current the row as it is now, if there is one
     * @throws RejectedItemException if to undo the change would lose a later one
     */
    ReversedRow(
            RowTree tree,
            TreeOutline outline,
            Referrers referrers,
            List<TableColumn> id,
            RowChange change,
            @Nullable Map<String, @Nullable Object> current) {
        this.change = change;
        this.current = current;
        Level level = new Level(tree, outline, referrers, id, 1);
        if (current != null && change.after() != null) {
            // SQLite gives a deleted row's id to the next one.
            requireAsWritten(level, tree.table().columns(), change.key(), current);
        }
        reverse(level, change.before(), change.after(), current);
    }

    private void reverse(
            Level level,
            @Nullable Map<String, @Nullable Object> before,
            @Nullable Map<String, @Nullable Object> after,
            @Nullable Map<String, @Nullable Object> now) {
        if (after == null) {
            if (now != null) {
                throw level.conflict("was deleted, and a row with its id has been added since");
            }
            edits.insert(level.tree, requireNonNull(before), level.depth);
        } else if (now == null) {
            throw level.conflict("has been deleted since");
        } else if (before == null) {
            requireAsAdded(level, after, now);
            delete(level, now);
        } else {
            List<TableColumn> written =
                    level.tree.differing(before, after, level.tree.table().writable());
            List<TableColumn> since = requireAsWritten(level, written, after, now);
            List<TableColumn> restored =
                    written.stream().filter(column -> !since.contains(column)).toList();
            if (!restored.isEmpty()) {
                edits.update(level.tree, level.id, now, restored, before);
            }
            for (int list = 0; list < level.tree.branches().size(); list++) {
                RowTree.Branch branch = level.tree.branches().get(list);
                if (after.containsKey(branch.name())) {
                    reverseAll(level.below(list), branch.in(before), branch.in(after), branch.in(now));
                }
            }
        }
    }

    private void delete(Level level, Map<String, @Nullable Object> row) {
        edits.delete(level.tree, level.id, row, level.depth);
        doomed.computeIfAbsent(level.referrers, any -> new ArrayList<>()).add(row);
    }

    /** Gives the touched columns that have changed since, which tell of an edit elsewhere in the row and are left alone. */
    private static List<TableColumn> requireAsWritten(
            Level level,
            List<TableColumn> written,
            Map<String, @Nullable Object> after,
            Map<String, @Nullable Object> now) {
        List<TableColumn> since = level.tree.differing(after, now, written);
        for (TableColumn column : since) {
            if (!level.isTouched(column)) {
                throw level.conflict("has changed since: %s is %s, and the job wrote %s"
                        .formatted(
                                column.name(),
                                Values.quote(now.get(column.name())),
                                Values.quote(after.get(column.name()))));
            }
        }
        return since;
    }

    private static void requireAsAdded(
            Level level, Map<String, @Nullable Object> after, Map<String, @Nullable Object> now) {
        requireAsWritten(level, level.tree.table().writable(), after, now);
        for (int list = 0; list < level.tree.branches().size(); list++) {
            RowTree.Branch branch = level.tree.branches().get(list);
            if (!branch.tree().areSame(branch.in(after), branch.in(now))) {
                throw level.below(list).conflict("has been added, changed or deleted since");
            }
        }
    }

    private void reverseAll(
            Level level,
            List<Map<String, @Nullable Object>> before,
            List<Map<String, @Nullable Object>> after,
            List<Map<String, @Nullable Object>> now) {
        RowTree tree = level.tree;
        if (tree.areSame(before, after)) {
            return;
        }
        if (tree.table().identity().isEmpty()) {
            // Nothing tells such children apart, so they are exchanged all together.
            if (!tree.areSame(after, now)) {
                throw level.conflict("has been added, changed or deleted since");
            }
            now.forEach(child -> delete(level, child));
            before.forEach(child -> edits.insert(tree, child, level.depth));
            return;
        }
        Map<RowKey, Map<String, @Nullable Object>> old = byId(level, before);
        Map<RowKey, Map<String, @Nullable Object>> written = byId(level, after);
        Map<RowKey, Map<String, @Nullable Object>> stored = byId(level, now);
        Stream.concat(old.keySet().stream(), written.keySet().stream())
                .distinct()
                .forEach(id -> {
                    if (!old.containsKey(id)
                            || !written.containsKey(id)
                            || !tree.areSame(List.of(old.get(id)), List.of(written.get(id)))) {
                        reverse(level, old.get(id), written.get(id), stored.get(id));
                    }
                });
    }

    private static Map<RowKey, Map<String, @Nullable Object>> byId(
            Level level, List<Map<String, @Nullable Object>> rows) {
        Map<RowKey, Map<String, @Nullable Object>> byId = new LinkedHashMap<>();
        rows.forEach(row -> byId.put(level.tree.keyOf(row, level.id), row));
        return byId;
    }

    /** For each of these, the tables that refer to a row which it would delete. */
    static List<Set<String>> referrersOf(Connection connection, List<ReversedRow> rows) throws SQLException {
        List<Set<String>> found =
                rows.stream().<Set<String>>map(row -> new TreeSet<>()).toList();
        for (Referrers referrers : rows.stream()
                .flatMap(row -> row.doomed.keySet().stream())
                .distinct()
                .toList()) {
            Iterator<Set<String>> each = referrers
                    .of(
                            connection,
                            rows.stream()
                                    .flatMap(row -> row.doomed.getOrDefault(referrers, List.of()).stream())
                                    .toList())
                    .iterator();
            for (int i = 0; i < rows.size(); i++) {
                for (int left = rows.get(i)
                                .doomed
                                .getOrDefault(referrers, List.of())
                                .size();
                        left > 0;
                        left--) {
                    found.get(i).addAll(each.next());
                }
            }
        }
        return found;
    }

    /** The row's id once the change is undone. */
    Map<String, @Nullable Object> restoredId() {
        Map<String, @Nullable Object> id = new LinkedHashMap<>(change.id());
        id.replaceAll(Objects.requireNonNullElse(change.before(), id)::getOrDefault);
        return id;
    }

    /**
     * What the undo has done, as a change that can be undone in turn.
     *
     * @param written the row as the undo has left it, unless it was deleted or this is a dry run
     */
    RowChange inverse(ChangeTally tally, @Nullable Map<String, @Nullable Object> written) {
        Map<String, @Nullable Object> before = change.before();
        if (before == null) {
            return tally.change(RowChange.Kind.REMOVE, change.key(), change.id(), current, null, null, 0);
        }
        return tally.change(
                current == null ? RowChange.Kind.INSERT : RowChange.Kind.UPDATE,
                change.key(),
                restoredId(),
                current == null ? null : like(before, current),
                written == null ? before : like(before, written),
                null,
                0);
    }

    private static Map<String, @Nullable Object> like(
            Map<String, @Nullable Object> model, Map<String, @Nullable Object> row) {
        Map<String, @Nullable Object> part = new LinkedHashMap<>(row);
        part.keySet().retainAll(model.keySet());
        return part;
    }
}
