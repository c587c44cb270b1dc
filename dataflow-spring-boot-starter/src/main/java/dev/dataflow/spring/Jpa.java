package dev.dataflow.spring;

import dev.dataflow.jdbc.TransactionalWriter;
import dev.dataflow.spring.internal.JpaParticipation;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Writers of entities, on Hibernate. Each batch has a persistence context of its own, and joins the batch's transaction
 * as {@link Transactions#writer} describes.
 */
public final class Jpa {

    private Jpa() {}

    /** Inserts new entities. */
    public static TransactionalWriter<Object> persist(PlatformTransactionManager manager) {
        JpaParticipation jpa = Transactions.jpa(manager);
        return Transactions.writer(manager, entities -> entities.forEach(jpa.entityManager()::persist));
    }

    /** Inserts entities, or updates those whose id exists. */
    public static TransactionalWriter<Object> merge(PlatformTransactionManager manager) {
        JpaParticipation jpa = Transactions.jpa(manager);
        return Transactions.writer(manager, entities -> entities.forEach(jpa.entityManager()::merge));
    }
}
