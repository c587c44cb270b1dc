package dev.dataflow.shipper.internal.push;

import dev.dataflow.shipper.Shipper;
import dev.dataflow.value.Values;
import jakarta.persistence.EntityManagerFactory;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.LockMode;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Asks Hibernate what has changed in an entity. */
final class EntityChanges {
    private final SessionFactoryImplementor factory;
    private final EntityPersister persister;
    private final Object entity;

    /** The entities that a transaction has pushed. One that is changed back afterwards looks clean to Hibernate. */
    private static final class Pushed implements TransactionSynchronization {
        final Set<Object> entities = Collections.newSetFromMap(new IdentityHashMap<>());
    }

    private EntityChanges(SessionFactoryImplementor factory, Object entity) {
        this.factory = factory;
        this.persister = factory.getMappingMetamodel().getEntityDescriptor(entity.getClass());
        this.entity = entity;
    }

    static void push(Shipper shipper, Object given, List<String> only, List<?> factories) {
        Object entity = Hibernate.unproxy(given);
        SessionFactoryImplementor factory = factories.stream()
                .map(candidate -> ((EntityManagerFactory) candidate).unwrap(SessionFactoryImplementor.class))
                .filter(candidate -> isEntity(candidate, entity))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("%s is no JPA entity. Push a record or a bean with pushChanged."
                                .formatted(entity.getClass().getName())));
        new EntityChanges(factory, entity).pushTo(shipper, only);
    }

    private static boolean isEntity(SessionFactoryImplementor factory, Object value) {
        return factory.getMappingMetamodel().isEntityClass(value.getClass());
    }

    private void pushTo(Shipper shipper, List<String> only) {
        List<String> names = List.of(persister.getPropertyNames());
        String idName = persister.getIdentifierPropertyName();
        FieldDifferences.checkNames(
                entity.getClass(),
                only,
                Stream.concat(Stream.ofNullable(idName), names.stream()).toList());
        Object id = factory.getPersistenceUnitUtil().getIdentifier(entity);
        Object[] values = persister.getValues(entity);
        Optional<Set<Integer>> dirty = Optional.empty();
        boolean managed = false;
        for (SessionImplementor session : AfterFlushPushes.sessions().toList()) {
            EntityEntry entry = session.getPersistenceContextInternal().getEntry(entity);
            boolean removed = entry == null
                    ? id != null
                            && session.getPersistenceContextInternal()
                                    .containsDeletedUnloadedEntityKey(session.generateEntityKey(id, persister))
                    : entry.getStatus().isDeletedOrGone();
            if (removed) {
                shipper.delete(entity.getClass(), id);
                return;
            }
            if (entry != null) {
                managed = true;
                dirty = dirty(session, entry, values);
            }
        }
        if (!managed && id != null && !exists(id)) {
            throw new IllegalArgumentException(
                    "%s %s is not in the database. Push it after it has been saved, or call delete if it was removed."
                            .formatted(entity.getClass().getSimpleName(), Values.quote(id)));
        }
        Map<String, @Nullable Object> changes = new LinkedHashMap<>();
        if (dirty.isEmpty() && idName != null && (only.isEmpty() || only.contains(idName))) {
            changes.put(idName, id);
        }
        int version = persister.isVersioned()
                ? persister.getVersionMapping().getVersionAttribute().getStateArrayPosition()
                : -1;
        for (int i = 0; i < values.length; i++) {
            boolean named = only.contains(names.get(i));
            // The version is counted up only when the entity is flushed.
            boolean wanted = named || (only.isEmpty() && i != version);
            boolean changed = dirty.isEmpty() || dirty.get().contains(i);
            if (persister.getPropertyTypes()[i].isCollectionType() ? named : wanted && changed) {
                changes.put(names.get(i), plain(values[i]));
            }
        }
        shipper.push(entity.getClass(), id, changes);
    }

    /** Hibernate cannot tell a detached entity from one whose removal has been flushed. */
    private boolean exists(Object id) {
        Function<SessionImplementor, Boolean> lookUp = session -> persister.getDatabaseSnapshot(id, session) != null;
        return AfterFlushPushes.sessions()
                .filter(session -> factory.equals(session.getFactory()))
                .findFirst()
                .map(lookUp)
                .orElseGet(
                        () -> factory.fromSession(session -> lookUp.apply(session.unwrap(SessionImplementor.class))));
    }

    /** The places of the changed properties, or empty if they cannot be known. */
    private Optional<Set<Integer>> dirty(SessionImplementor session, EntityEntry entry, Object[] values) {
        boolean first = TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionState.current(Pushed.class, Pushed::new).entities.add(entity);
        // Writing an entity sets this lock mode, and makes Hibernate forget what it was before the transaction.
        boolean written = entry.getLockMode() == LockMode.WRITE || !entry.isExistsInDatabase();
        if (!first || written || entry.getLoadedState() == null) {
            return Optional.empty();
        }
        int[] places = persister.findDirty(values, entry.getLoadedState(), entity, session);
        return Optional.of(
                places == null ? Set.of() : IntStream.of(places).boxed().collect(Collectors.toSet()));
    }

    private @Nullable Object plain(@Nullable Object value) {
        LazyInitializer proxy = HibernateProxy.extractLazyInitializer(value);
        if (proxy != null) {
            return proxy.getInternalIdentifier();
        }
        if (value instanceof Collection<?> elements) {
            return elements.stream().map(this::plain).toList();
        }
        if (value instanceof Map<?, ?> entries) {
            Map<@Nullable Object, @Nullable Object> plain = new LinkedHashMap<>();
            entries.forEach((key, element) -> plain.put(plain(key), plain(element)));
            return plain;
        }
        return value != null && isEntity(factory, value)
                ? factory.getPersistenceUnitUtil().getIdentifier(value)
                : value;
    }
}
