package dev.dataflow.spring.internal;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.util.Objects;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Lets repositories and shared entity managers work in a new Hibernate session on the batch's connection. */
public record JpaParticipation(PlatformTransactionManager manager, EntityManagerFactory factory, DataSource dataSource)
        implements Participation {
    private static final int STATEMENTS_AT_ONCE = 500;

    public static JpaParticipation of(PlatformTransactionManager manager) {
        if (manager instanceof JpaTransactionManager jpa
                && jpa.getEntityManagerFactory() != null
                && jpa.getDataSource() != null) {
            return new JpaParticipation(manager, jpa.getEntityManagerFactory(), jpa.getDataSource());
        }
        throw Participation.unsupported(manager);
    }

    /** The one that {@link #run} has opened on this thread. */
    public EntityManager entityManager() {
        return Objects.requireNonNull(EntityManagerFactoryUtils.getTransactionalEntityManager(factory));
    }

    @Override
    public Runnable run(Connection connection, Body body) throws Exception {
        SessionFactoryImplementor internals = factory.unwrap(SessionFactoryImplementor.class);
        // On this interface, unlike the other, withOptions has the same signature in Hibernate 6 and 7.
        SessionFactory hibernate = internals;
        NewEntities created = new NewEntities();
        // A session is of no use after a failure, so each try has its own; closing it is also what clears it.
        try (Session session = hibernate
                .withOptions()
                .connection(connection)
                .interceptor(
                        created.watching(internals.getSessionFactoryOptions().getInterceptor()))
                .openSession()) {
            if (!factory.getProperties().containsKey("hibernate.jdbc.batch_size")) {
                session.setJdbcBatchSize(STATEMENTS_AT_ONCE);
            }
            try {
                Participation.withResource(manager, factory, new EntityManagerHolder(session), () -> {
                    body.run();
                    session.flush();
                });
            } catch (Exception e) {
                created.makeNewAgain(session.unwrap(SessionImplementor.class));
                throw e;
            }
        }
        return () -> {
            try (Session session =
                    hibernate.withOptions().connection(connection).openSession()) {
                created.makeNewAgain(session.unwrap(SessionImplementor.class));
            }
        };
    }
}
