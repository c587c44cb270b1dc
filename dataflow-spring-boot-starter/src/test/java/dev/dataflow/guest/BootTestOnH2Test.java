package dev.dataflow.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.job.Job;
import dev.dataflow.job.Jobs;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/** An application's own test, with every auto-configuration, JPA, Jackson settings and arguments of its own. */
@SpringBootTest(
        args = {"report", "--limit=5"},
        properties = {
            "spring.jackson.property-naming-strategy=SNAKE_CASE",
            "spring.liquibase.enabled=false",
            "spring.flyway.enabled=false"
        })
@DirtiesContext
class BootTestOnH2Test {
    @Autowired
    ApplicationContext context;

    @Autowired
    Jobs jobs;

    @SpringBootConfiguration
    @EnableAutoConfiguration
    @Import(Prices.class)
    static class Shop {}

    @Entity(name = "Product")
    static class Product {
        @Id
        String sku;

        int unitPrice;
    }

    @Test
    void theStoreIsInTheTestsOwnDatabase(@Autowired DataSource only) throws SQLException {
        try (Connection connection = only.getConnection()) {
            assertThat(connection.getMetaData().getURL()).startsWith("jdbc:h2:mem:");
            assertThat(connection
                            .getMetaData()
                            .getTables(null, null, "DATAFLOW_JOB", null)
                            .next())
                    .isTrue();
        }
        assertThat(context.getBeansOfType(TaskScheduler.class)).isEmpty();
    }

    @Test
    void jpaKeepsItsTransactionsAndItsTables(
            @Autowired EntityManager entities, @Autowired TransactionTemplate template) {
        assertThat(context.getBean(TransactionManager.class)).isInstanceOf(JpaTransactionManager.class);

        long undone = template.execute(transaction -> {
            transaction.setRollbackOnly();
            return jobs.add(Prices.TEA.withKey("undone"));
        });
        assertThat(undone).isPositive();
        template.executeWithoutResult(transaction -> jobs.add(Prices.TEA));

        assertThat(jobs.runPending().completed()).isEqualTo(1);
        assertThat(entities.find(Product.class, "tea").unitPrice).isEqualTo(7);
    }

    @Test
    void jacksonsSettingsHoldForTheApplicationAlone(@Autowired JsonMapper only) {
        Job job = jobs.execute(Prices.TEA);

        assertThat(only.writeValueAsString(new Prices.Price("tea", 7))).contains("unit_price");
        assertThat(job.error()).isNull();
        assertThat(job.options()).contains("unitPrice");
    }

    @Test
    void theArgumentsReachTheApplication(@Autowired ApplicationArguments arguments) {
        assertThat(arguments.getSourceArgs()).containsExactly("report", "--limit=5");
        assertThat(context.getEnvironment().getProperty("limit")).isEqualTo("5");
    }
}
