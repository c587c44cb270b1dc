package dev.dataflow.shipper.internal.delivery;

import dev.dataflow.DataflowException;
import dev.dataflow.TransientException;
import dev.dataflow.runtime.StoredText;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.FieldMapping;
import dev.dataflow.shipper.Parcel;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** One call of a subscriber, and what it said about each change. */
final class SubscriberCall implements Parcel {
    private static final int MAX_CAUSES = 20;

    private final List<Change> changes = new ArrayList<>();
    private final Map<String, Objection> objections = new ConcurrentHashMap<>();

    /** Why a change was not taken, and whether that may pass. */
    record Objection(String reason, boolean passing) {}

    /** The subscriber threw. */
    static final class FailedException extends Exception {
        private static final long serialVersionUID = 1L;

        FailedException(Throwable cause) {
            super(describe(cause), cause);
        }

        boolean isInterruption() {
            return causes(getCause()).anyMatch(InterruptedException.class::isInstance);
        }

        /** Whether a request may have left, and may yet arrive. */
        boolean leavesDoubt() {
            return causes(getCause())
                            .flatMap(cause -> Stream.of(cause.getSuppressed()))
                            .anyMatch(FailedException::leavesDoubt)
                    || leavesDoubt(getCause());
        }

        private static boolean leavesDoubt(@Nullable Throwable failure) {
            boolean neverLeft = causes(failure)
                    .anyMatch(cause -> cause instanceof ConnectException
                            || cause instanceof UnknownHostException
                            || cause instanceof HttpConnectTimeoutException
                            || cause instanceof SSLHandshakeException);
            return !neverLeft
                    && causes(failure)
                            .anyMatch(cause -> cause instanceof IOException
                                    || cause.getClass().getSimpleName().endsWith("TimeoutException"));
        }

        private static Stream<Throwable> causes(@Nullable Throwable failure) {
            return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                    .limit(MAX_CAUSES);
        }
    }

    private SubscriberCall() {}

    /** Gives the entries to the subscriber, and returns its objections by id. */
    static Map<String, Objection> deliver(LaneContext context, Collection<MergedChange> entries)
            throws FailedException {
        SubscriberCall parcel = new SubscriberCall();
        entries.forEach(entry -> parcel.add(context, entry));
        try {
            if (!parcel.changes.isEmpty()) {
                context.subscriber().deliver(parcel);
            }
        } catch (Exception | Error e) {
            throw new FailedException(e);
        }
        return parcel.objections;
    }

    private void add(LaneContext context, MergedChange entry) {
        Change change = entry.asChange(context.lane().model());
        try {
            for (FieldMapping mapping : context.mappings()) {
                change = mapping.apply(change, context.lane().subscriber());
            }
            changes.add(change);
        } catch (RuntimeException e) {
            objections.put(entry.id(), new Objection("Its fields could not be mapped: " + describe(e), false));
        }
    }

    static String describe(Throwable failure) {
        boolean speaksForItself = failure instanceof DataflowException || failure instanceof TransientException;
        return StoredText.storable(speaksForItself ? String.valueOf(failure.getMessage()) : failure.toString());
    }

    @Override
    public List<Change> changes() {
        return Collections.unmodifiableList(changes);
    }

    @Override
    public void refuse(int index, String reason) {
        objections.put(changes.get(index).id(), new Objection(StoredText.storable(reason), false));
    }

    @Override
    public void postpone(int index, String reason) {
        objections.put(changes.get(index).id(), new Objection(StoredText.storable(reason), true));
    }
}
