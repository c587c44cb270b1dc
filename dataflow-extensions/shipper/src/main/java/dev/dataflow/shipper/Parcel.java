package dev.dataflow.shipper;

import java.util.List;

/**
 * The changes that a {@link Subscriber} is given in one call. Any thread may use it, until {@link Subscriber#deliver}
 * returns.
 */
public interface Parcel {

    /** Changes of one model: at least one, and at most one for each id. */
    List<Change> changes();

    /** Keeps the change at this index as failed, until someone revives it. */
    void refuse(int index, String reason);

    /** Keeps the change at this index queued, and offers it again after a back-off, as often as it takes. */
    void postpone(int index, String reason);
}
