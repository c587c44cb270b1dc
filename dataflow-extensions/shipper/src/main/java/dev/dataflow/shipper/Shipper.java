package dev.dataflow.shipper;

import dev.dataflow.Writer;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.PropertyNamingStrategies;

/**
 * Queues changes for the subscribers. Inside a transaction, a change counts only if that commits; push it after the
 * statement that made it, so that the row's lock puts competing changes in order.
 *
 * <p>A model is a name, or a class that stands for its simple name in kebab case: {@code OrderLine} is {@code
 * order-line}. An id is kept as text, and values as JSON.
 */
public interface Shipper {

    /** Queues new values for some fields of one id. A null value empties its field. */
    void push(String model, Object id, Map<String, ? extends @Nullable Object> changes);

    default void push(Class<?> model, Object id, Map<String, ? extends @Nullable Object> changes) {
        push(nameOf(model), id, changes);
    }

    /** Queues all the fields of each map, row, record or bean, under the id in its {@code idField}; all or none. */
    void pushMany(String model, Collection<?> changes, String idField);

    default void pushMany(Class<?> model, Collection<?> changes, String idField) {
        pushMany(nameOf(model), changes, idField);
    }

    /**
     * Queues the fields in which two records or beans differ, if any.
     *
     * @param before null if the model is new, so that every field counts as changed
     * @param only the fields to look at; none means all
     */
    <T> void pushChanged(Object id, @Nullable T before, T after, String... only);

    /**
     * Queues the fields of a JPA entity that Hibernate finds changed, or its deletion if it has been removed. Where
     * Hibernate cannot tell, as for a new, flushed or detached entity, every field counts as changed. A reference to
     * another entity is pushed as that entity's id; a collection is pushed only if it is named, and then always.
     *
     * @param only the fields to look at; none means all
     */
    void pushEntity(Object entity, String... only);

    /** Queues the deletion of an id. If it is pushed again later, it has only the fields pushed from then on. */
    void delete(String model, Object id);

    default void delete(Class<?> model, Object id) {
        delete(nameOf(model), id);
    }

    /**
     * A dataflow's writer that pushes each item as {@link #pushMany} does, and rejects one that has no id. The outbox is written in
     * the batch's transaction, unless the dataflow runs inside a Spring transaction: then the changes count if that commits.
     */
    Writer<Object> writer(String model, String idField);

    /** The name of a class's model, as properties, subscribers and the status spell it. */
    static String nameOf(Class<?> model) {
        return PropertyNamingStrategies.KEBAB_CASE.nameForField(
                null, null, ClassUtils.getUserClass(model).getSimpleName());
    }
}
