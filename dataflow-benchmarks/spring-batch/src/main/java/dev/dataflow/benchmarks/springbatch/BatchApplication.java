package dev.dataflow.benchmarks.springbatch;

import javax.sql.DataSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.RunIdIncrementer;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.PlatformTransactionManager;

/** Runs the one job that its properties describe, and exits with that job's status. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(Work.class)
public final class BatchApplication {
    public static void main(String[] args) {
        System.exit(SpringApplication.exit(SpringApplication.run(BatchApplication.class, args)));
    }

    @Bean
    Job job(Work work, JobRepository repository, PlatformTransactionManager transactions, DataSource database) {
        return new JobBuilder("benchmark", repository)
                .incrementer(new RunIdIncrementer())
                .start(new Steps(work, repository, transactions, database).flow())
                .end()
                .build();
    }
}
