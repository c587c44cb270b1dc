package dev.dataflow.shipper.internal.push;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.dataflow.Batch;
import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.elasticsearch.DocumentMapper;
import dev.dataflow.shipper.Shipper;
import dev.dataflow.shipper.internal.delivery.MergedChange;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.Lane;
import dev.dataflow.value.Values;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * The {@link Shipper}: queues a copy of each pushed change for each subscriber, in step with the caller's transaction.
 *
 * @param entityManagerFactories asked only when an entity is pushed
 */
public record QueueShipper(
        ChangeQueue queue, List<String> subscribers, InstantSource clock, Supplier<List<?>> entityManagerFactories)
        implements Shipper {
    private static final boolean HIBERNATE = isPresent("org.hibernate.engine.spi.SessionImplementor")
            && isPresent("org.springframework.orm.jpa.EntityManagerHolder");

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, QueueShipper.class.getClassLoader());
    }

    @Override
    public void push(String model, Object id, Map<String, ? extends @Nullable Object> changes) {
        String text = idOf(model, id);
        enqueue(model, changes.isEmpty() ? List.of() : List.of(MergedChange.body(text, changes)));
    }

    @Override
    public void delete(String model, Object id) {
        enqueue(model, List.of(MergedChange.body(idOf(model, id), null)));
    }

    @Override
    public void pushMany(String model, Collection<?> changes, String idField) {
        DocumentMapper documents = new DocumentMapper(idField);
        List<String> bodies = new ArrayList<>(changes.size());
        for (Object change : changes) {
            try {
                bodies.add(body(documents.of(change)));
            } catch (RejectedItemException e) {
                throw new IllegalArgumentException(
                        "Nothing was pushed, because of change %d of '%s'. %s"
                                .formatted(bodies.size() + 1, model, e.getMessage()),
                        e);
            }
        }
        enqueue(model, bodies);
    }

    @Override
    public <T> void pushChanged(Object id, @Nullable T before, T after, String... only) {
        push(after.getClass(), id, FieldDifferences.between(before, after, List.of(only)));
    }

    @Override
    public void pushEntity(Object entity, String... only) {
        if (!HIBERNATE) {
            throw new DataflowException(
                    "Pushing an entity needs Hibernate. Add org.springframework.boot:spring-boot-starter-data-jpa.");
        }
        EntityChanges.push(this, entity, List.of(only), entityManagerFactories.get());
    }

    @Override
    public Writer<Object> writer(String model, String idField) {
        Lane.checkModel(model);
        DocumentMapper documents = new DocumentMapper(idField);
        return new BatchWriter<>() {
            @Override
            public void writeAll(Batch<?> batch) throws Exception {
                List<String> bodies = new ArrayList<>(batch.size());
                for (int i = 0; i < batch.size(); i++) {
                    try {
                        bodies.add(body(documents.of(batch.items().get(i))));
                    } catch (RejectedItemException e) {
                        batch.rejectOrThrow(i, e);
                    }
                }
                if (isActualTransactionActive()) {
                    enqueue(model, bodies);
                } else if (!bodies.isEmpty() && !subscribers.isEmpty()) {
                    queue.appendWith(batch, lanesOf(model), bodies, clock.millis());
                }
            }

            @Override
            public WriterTraits<Object> traits() throws Exception {
                // A caller's transaction takes the changes as it takes any push, and the engine cannot roll that one
                // back.
                return BatchWriter.super
                        .traits()
                        .withName("shipper")
                        .withGuarantee(Guarantee.AT_LEAST_ONCE)
                        .inTransactionOf(isActualTransactionActive() ? null : queue.dataSource());
            }
        };
    }

    private static String body(DocumentMapper.Document document) {
        return MergedChange.body(document.id(), document.fields());
    }

    private static String idOf(String model, @Nullable Object id) {
        String text = id == null ? "" : Values.text(id);
        if (text.isBlank()) {
            throw new IllegalArgumentException(
                    "A change of '%s' has no id. Push it after it has been saved.".formatted(model));
        }
        return text;
    }

    private List<Lane> lanesOf(String model) {
        return subscribers.stream().map(name -> new Lane(name, model)).toList();
    }

    private void enqueue(String model, List<String> bodies) {
        List<Lane> lanes = lanesOf(model);
        if (bodies.isEmpty() || lanes.isEmpty()) {
            return;
        }
        Runnable append = () -> queue.append(lanes, bodies, clock.millis());
        if (queue.joinsTransaction()) {
            if (!(HIBERNATE && AfterFlushPushes.tryToDefer(append))) {
                append.run();
            }
        } else if (isSynchronizationActive() && isActualTransactionActive()) {
            AfterCommitPushes.defer(model, append);
        } else {
            append.run();
        }
    }
}
