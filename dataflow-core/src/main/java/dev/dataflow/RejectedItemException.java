package dev.dataflow;

import org.jspecify.annotations.Nullable;

/** Rejects the current item with this message as the reason, whatever the cause. The run goes on. */
public final class RejectedItemException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private boolean followsGoodItems;

    public RejectedItemException(String reason) {
        this(reason, null);
    }

    public RejectedItemException(String reason, @Nullable Throwable cause) {
        // No stack trace: a file may hold a million of these, and only the reason is kept.
        super(reason, cause, false, false);
    }

    /**
     * Says that the source had good items between the rejection before and this one. A reader that gathers its rejections
     * and throws them together does so, and they then do not count as rejections in a row.
     */
    public RejectedItemException afterGoodItems(boolean any) {
        followsGoodItems = any;
        return this;
    }

    /** Whether this, or the rejection that it rewords, comes {@link #afterGoodItems after good items}. */
    public boolean followsGoodItems() {
        return followsGoodItems || (getCause() instanceof RejectedItemException inner && inner.followsGoodItems());
    }
}
