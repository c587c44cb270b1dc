package dev.dataflow.spring.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hibernate.Interceptor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.framework.ProxyFactory;

/**
 * Remembers entities as they were before a session persisted them. A rollback leaves them with ids, versions and
 * collections that say that they are stored, so that the next try would refuse them or leave out their collections.
 */
final class NewEntities {
    private final List<Before> entities = new ArrayList<>();

    @SuppressWarnings("ArrayRecordComponent")
    private record Before(Object entity, Object[] state) {}

    /** The application's own interceptor, which is still told everything. */
    Interceptor watching(@Nullable Interceptor own) {
        ProxyFactory proxy = new ProxyFactory();
        proxy.setTarget(own != null ? own : new Interceptor() {});
        proxy.addInterface(Interceptor.class);
        proxy.addAdvice((MethodBeforeAdvice) (method, arguments, target) -> {
            if (method.getName().equals("onPersist")) {
                Object[] state = (Object[]) Objects.requireNonNull(arguments[2]);
                entities.add(new Before(Objects.requireNonNull(arguments[0]), state.clone()));
            }
        });
        return (Interceptor) proxy.getProxy(Interceptor.class.getClassLoader());
    }

    void makeNewAgain(SessionImplementor session) {
        for (Before before : entities) {
            EntityPersister persister = session.getEntityPersister(null, before.entity);
            persister.resetIdentifier(
                    before.entity,
                    persister.getIdentifier(before.entity, session),
                    persister.getVersion(before.entity),
                    session);
            persister.setValues(before.entity, before.state);
        }
    }
}
