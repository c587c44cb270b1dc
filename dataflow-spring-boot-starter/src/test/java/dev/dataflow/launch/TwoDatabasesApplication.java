package dev.dataflow.launch;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.autoconfigure.DataflowAlertAutoConfiguration;
import dev.dataflow.autoconfigure.DataflowAutoConfiguration;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An application with two data sources, neither primary, and a type that always fails. */
@ImportAutoConfiguration({DataflowAutoConfiguration.class, DataflowAlertAutoConfiguration.class})
class TwoDatabasesApplication {

    public static void main(String[] args) {
        SpringApplication.run(TwoDatabasesApplication.class, args).close();
    }

    @Bean
    DataSource shop() {
        return new DriverManagerDataSource("jdbc:sqlite:shop.db");
    }

    @Bean
    DataSource etl() {
        return new DriverManagerDataSource("jdbc:sqlite:etl.db");
    }

    @Bean
    Broken broken() {
        return new Broken();
    }

    static class Broken implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            throw new DataflowException("It is broken.");
        }
    }
}
