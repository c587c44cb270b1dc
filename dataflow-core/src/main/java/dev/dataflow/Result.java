package dev.dataflow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a run.
 *
 * @param counts what is committed, earlier attempts included
 * @param rows what that did to tables; null if none was written
 * @param rejections the first 1,000 rejections of this attempt; the {@link Journal} is given all of them
 * @param outputs the files that were written
 * @param preview in a dry run, the first few items that would have been written, as JSON
 * @param notices what this attempt passed over or assumed
 * @param stopped whether the run was asked to stop and did so before the end of its source
 */
public record Result(
        Counts counts,
        @Nullable RowCounts rows,
        List<Rejection> rejections,
        List<String> outputs,
        List<String> preview,
        List<String> notices,
        boolean stopped) {

    public Result {
        rejections = List.copyOf(rejections);
        outputs = List.copyOf(outputs);
        preview = List.copyOf(preview);
        notices = List.copyOf(notices);
    }

    public long read() {
        return counts.read();
    }

    public long added() {
        return counts.added();
    }

    public long written() {
        return counts.written();
    }

    public long filtered() {
        return counts.filtered();
    }

    public long rejected() {
        return counts.rejected();
    }
}
