package dev.dataflow.internal.parts;

import dev.dataflow.DataflowException;
import dev.dataflow.Reader;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import java.lang.reflect.Proxy;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reader, step or writer to one run at a time. Two jobs that shared a writer bean would otherwise fill one
 * file. A part that has nothing to open or close, such as a lambda, may be shared.
 */
public final class PartLock implements AutoCloseable {
    private static final Set<String> LIFE_CYCLE = Set.of("open", "close", "prepare", "finish", "abort");

    /** By the thread of the run that has each open. */
    private static final IdentityHashMap<Object, Thread> OWNERS = new IdentityHashMap<>();

    private @Nullable Object held;
    private boolean refused;

    /** A call of {@code open} or {@code prepare}. */
    public interface Opening {
        void run() throws Exception;
    }

    public void acquire(Object part) {
        Thread owner;
        synchronized (OWNERS) {
            owner = OWNERS.putIfAbsent(part, Thread.currentThread());
        }
        held = owner == null ? part : held;
        refused = owner != null && !owner.equals(Thread.currentThread()) && hasLifeCycle(part.getClass());
        if (refused) {
            throw new DataflowException(
                    "A %s is already open in another run, and two runs would mix their items in it. Make a new one for each run: in a type's build method, or as a bean with @Scope(\"prototype\")."
                            .formatted(part.getClass().getName().replaceFirst(".*\\.", "")));
        }
    }

    /** For a part that gets no further call if it fails to open. */
    public void acquire(Object part, Opening opening) throws Exception {
        acquire(part);
        try {
            opening.run();
        } catch (Throwable failure) {
            close();
            throw failure;
        }
    }

    /** A proxy overrides every method, so the class that it stands for is asked. One made of interfaces alone cannot tell. */
    private static boolean hasLifeCycle(Class<?> type) {
        if (type.getName().contains("$$") || Proxy.isProxyClass(type)) {
            return hasLifeCycle(type.getSuperclass());
        }
        return Stream.of(type.getMethods())
                .filter(method -> LIFE_CYCLE.contains(method.getName()))
                .filter(method -> Stream.of(method.getParameterTypes()).allMatch(RunContext.class::equals))
                .anyMatch(method ->
                        !Set.of(Reader.class, Step.class, Writer.class).contains(method.getDeclaringClass()));
    }

    /** If so the part is another run's, and must not be closed. */
    public boolean wasRefused() {
        return refused;
    }

    @Override
    public void close() {
        synchronized (OWNERS) {
            OWNERS.remove(held);
        }
        held = null;
    }
}
