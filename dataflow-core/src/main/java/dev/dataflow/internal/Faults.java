package dev.dataflow.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.FaultClassifier;
import dev.dataflow.FaultClassifier.Fault;
import dev.dataflow.RejectedItemException;
import dev.dataflow.TransientException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedByInterruptException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells a fault of one item from a passing fault and from a fault of the source or the target. */
public final class Faults {

    private static final int MAX_DESCRIPTION = 2_000;

    /** Searching the class path for them is left until something has failed. */
    private static final class Classifiers {
        static final List<FaultClassifier> ALL =
                ServiceLoader.load(FaultClassifier.class, Faults.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
    }

    private Faults() {}

    public static boolean rejectsInStep(Throwable failure) {
        return isRejection(failure)
                || !(isTransient(failure)
                        || isInterruption(failure)
                        || anyCause(failure, cause -> cause instanceof DataflowException || cause instanceof Error)
                        || blamed(failure) == Fault.PERMANENT);
    }

    public static boolean rejectsInWriter(Throwable failure) {
        return isRejection(failure) || (rejectsInStep(failure) && !anyCause(failure, IOException.class::isInstance));
    }

    public static boolean isTransient(Throwable failure) {
        return !isRejection(failure)
                && !isInterruption(failure)
                && blamed(failure) != Fault.ITEM
                && anyCause(failure, Faults::passes);
    }

    /** Whether a call is known to have had no effect. */
    public static boolean neverHappened(Throwable failure) {
        return !isRejection(failure)
                && anyCause(
                        failure,
                        cause -> cause instanceof TransientException
                                || cause instanceof ConnectException
                                || cause instanceof UnknownHostException);
    }

    public static boolean isFatal(Throwable failure) {
        return unwrap(failure) instanceof DataflowException;
    }

    public static boolean isInterruption(Throwable failure) {
        return Thread.currentThread().isInterrupted()
                || anyCause(
                        failure,
                        cause -> cause instanceof InterruptedException
                                || cause instanceof ClosedByInterruptException
                                || (cause instanceof InterruptedIOException && !isTimeout(cause)));
    }

    /** A bounded text for people, with the exception's class only where the message alone would say too little. */
    public static String describe(Throwable thrown) {
        Throwable failure = unwrap(thrown);
        String message = failure.getMessage();
        String kind = failure.getClass().getSimpleName();
        if (message == null || message.isBlank()) {
            return kind;
        }
        boolean speaksForItself = failure instanceof DataflowException
                || failure instanceof RejectedItemException
                || failure instanceof TransientException
                || failure instanceof SQLException
                || failure.getClass() == IllegalArgumentException.class
                || failure.getClass() == IllegalStateException.class;
        return shorten(speaksForItself ? message : kind + ": " + message);
    }

    public static String shorten(String text) {
        return shorten(text, MAX_DESCRIPTION);
    }

    /** Cuts the text between two characters, and marks the cut. */
    public static String shorten(String text, int longest) {
        return text.length() <= longest ? text : text.substring(0, text.offsetByCodePoints(longest + 1, -1)) + "…";
    }

    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapper = failure instanceof CompletionException
                || failure instanceof ExecutionException
                || failure instanceof UncheckedIOException;
        return wrapper && cause != null ? unwrap(cause) : failure;
    }

    private static boolean isRejection(Throwable failure) {
        return unwrap(failure) instanceof RejectedItemException;
    }

    private static boolean passes(Throwable cause) {
        return cause instanceof TransientException
                || cause instanceof SocketException
                || cause instanceof UnknownHostException
                || isTimeout(cause)
                || Classifiers.ALL.stream().anyMatch(classifier -> classifier.classify(cause) == Fault.TRANSIENT);
    }

    private static boolean isTimeout(Throwable cause) {
        return cause instanceof SocketTimeoutException
                || cause.getClass().getSimpleName().endsWith("TimeoutException");
    }

    /**
     * The verdict on the outermost cause that is known to be the item's fault, or known not to pass. A classifier that
     * has found a passing fault is not asked about the causes of that.
     */
    private static @Nullable Fault blamed(Throwable failure) {
        List<FaultClassifier> undecided = new ArrayList<>(Classifiers.ALL);
        for (Throwable cause : Causes.of(failure).toList()) {
            for (Iterator<FaultClassifier> each = undecided.iterator(); each.hasNext(); ) {
                Fault fault = each.next().classify(cause);
                if (fault == Fault.TRANSIENT) {
                    each.remove();
                } else if (fault != null) {
                    return fault;
                }
            }
        }
        return null;
    }

    private static boolean anyCause(Throwable failure, Predicate<Throwable> test) {
        return Causes.of(failure).anyMatch(test);
    }
}
