package dev.dataflow;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A kind of job: it builds a dataflow from options. Declare one as a bean and it can be run, queued and scheduled by
 * its name, an alias or its class name.
 *
 * @param <O> a record of the options. A component is required unless it has a {@link Default}, is an {@code Optional}
 *     or is marked {@code @Nullable}; the record's constructor validates. {@link NoOptions} if there are none.
 */
public interface DataflowType<O> {

    /** The options of a type that takes none. */
    record NoOptions() {}

    /** Builds the dataflow. It is called anew for each attempt, so the bean itself holds no state of a run. */
    Dataflow build(O options, JobContext job) throws Exception;

    /**
     * Splits a job into shares that run side by side, each as a job of its own; none runs it whole. It is called before
     * {@link #build}, which must then read only {@link JobContext#partition}. A replay, a dry run and a run with a limit
     * are never split.
     */
    default List<Partition> partitions(O options, JobContext job) throws Exception {
        return List.of();
    }

    /**
     * What a job does last: when its dataflow has completed or, if it was split, all its partitions. A partition, a replay,
     * a dry run and a run with a limit have no final action.
     */
    default Optional<FinalAction> finalAction(O options, JobContext job) {
        return Optional.empty();
    }

    /** It is started once. If it throws or its worker dies, the job fails, and only a retry by hand starts it again. That retry runs nothing else. */
    @FunctionalInterface
    interface FinalAction {
        void run(Counts total) throws Exception;
    }

    /** By default the class's name in kebab case: {@code PriceList} is {@code price-list}. */
    default String name() {
        String simple = getClass().getSimpleName();
        // A subclass that a framework made for a proxy is named Original$$Suffix.
        int proxySuffix = simple.indexOf("$$");
        return (proxySuffix < 0 ? simple : simple.substring(0, proxySuffix))
                .replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-")
                .toLowerCase(Locale.ROOT);
    }

    /** A few words for people. */
    default String label() {
        return name();
    }

    default List<String> aliases() {
        return List.of();
    }

    /** How this type's jobs are queued, limited, retried and scheduled. */
    default JobPolicy policy() {
        return JobPolicy.defaults();
    }

    /** The class of the options; null takes it from the type argument, which is right for all but generic classes. */
    default @Nullable Class<O> optionsType() {
        return null;
    }
}
