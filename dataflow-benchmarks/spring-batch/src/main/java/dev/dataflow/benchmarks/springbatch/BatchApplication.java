package dev.dataflow.benchmarks.springbatch;

import java.util.List;
import javax.sql.DataSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.RunIdIncrementer;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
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
        List<Step> steps = new Steps(work, repository, transactions, database).all();
        var job = new JobBuilder("benchmark", repository)
                .incrementer(new RunIdIncrementer())
                .start(steps.get(0));
        steps.stream().skip(1).forEach(job::next);
        return job.build();
    }
}
