package dev.dataflow.jdbc.internal.change;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;

/**
 * The checks that stop a replace whose source is empty, much smaller than the table, or has rejections.
 *
 * @param leastShare the least size of the feed, as a share of the table's
 */
public record ReplaceGuards(double leastShare, boolean mayBeEmpty, boolean mayHaveRejections) {
    public static final ReplaceGuards STRICT = new ReplaceGuards(0.5, false, false);

    public ReplaceGuards {
        if (!(leastShare >= 0 && leastShare <= 1)) {
            throw new UsageException(
                    "The share to which a table may shrink is %s. Give one from 0 to 1.".formatted(leastShare));
        }
    }

    void check(TableDefinition table, long oldRows, long newRows, long rejected) {
        String objection = null;
        if (rejected > 0 && !mayHaveRejections) {
            objection = "%d of the items were rejected. Correct them, or use allowingRejections()".formatted(rejected);
        } else if (newRows == 0 && !mayBeEmpty) {
            objection = "there is no row to put into it. If that is right, use allowingEmpty()";
        } else if (newRows > 0 && newRows < leastShare * oldRows) {
            objection = "it would shrink from %d rows to %d. If that is right, use allowingShrinkTo()"
                    .formatted(oldRows, newRows);
        }
        if (objection != null) {
            throw new DataflowException("The table '%s' was left as it was: %s.".formatted(table, objection));
        }
    }
}
