package dev.dataflow.internal.gather;

import dev.dataflow.RowCounts;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The rows that a writer has gathered for one table, as the engine sees them. */
public interface GatheredChanges {
    /**
     * An item that was rejected, and whose row must therefore not be taken for missing.
     *
     * @param number as {@link Gathering#numberOf} gives it
     * @param value what the steps had made of it; null if they never had it
     * @param input as the source had it
     * @param asWritten whether nothing between there and the writer could have changed its key
     */
    record RejectedItem(
            long number, @Nullable Object value, @Nullable Object input, boolean asWritten) {}

    /**
     * What the changes come to.
     *
     * @param dropped the items that the table took without storing them
     * @param objections for each guard that has tripped, a sentence
     */
    record Review(RowCounts rows, long dropped, Map<String, String> objections) {}

    /** Work in one transaction, which it commits itself. */
    interface Transaction {
        void on(Connection connection) throws Exception;
    }

    DataSource dataSource();

    /** Takes note of a batch's rejections, in its transaction. */
    default void keep(Connection connection, List<RejectedItem> items) throws Exception {}

    /** Called when the source has been read. False if there is no table, and nothing to make one of. */
    default boolean isReady() throws Exception {
        return true;
    }

    /** What an earlier attempt has applied, if it has; its late rejections are added to the given ones. */
    Optional<Review> applied(LateRejections rejections) throws Exception;

    /** Compares the rows with the table, which it leaves untouched, and gives the objections of the guards. */
    Map<String, String> check() throws Exception;

    /** Stores the changes for a person to look at, and holds them unless this is a dry run. */
    Review show(Map<String, String> objections, LateRejections rejections) throws Exception;

    void inTransaction(Transaction work) throws Exception;

    /** Writes the changes, but for the items that are rejected already, and marks them as applied. */
    Review apply(Connection connection, LateRejections rejections) throws Exception;

    /** Stores the rejections with the mark, so that a crash after the commit does not lose them. */
    void remember(Connection connection, List<LateRejections.Entry> rejections) throws Exception;

    /** Cleans up, unless a later attempt is to go on with the rows. */
    void end(boolean keepRows) throws Exception;
}
