package dev.dataflow.benchmarks.springbatch;

import dev.dataflow.benchmarks.orders.Order;
import dev.dataflow.benchmarks.orders.Sale;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;

/** Joins a reader and a writer. Like the example types, it keeps values as text where nothing needs their types. */
record Steps(Work work, JobRepository repository, PlatformTransactionManager transactions, DataSource database) {
    Flow flow() {
        if (work.lines()) {
            return together(
                    List.of(chunked("rows", WholeOrders.reader(work.from().get(0)), WholeOrders.writer(database))));
        }
        if (work.missing() != null) {
            ProductSync sync = new ProductSync(new JdbcTemplate(database));
            return new FlowBuilder<Flow>("sync")
                    .start(once("begin", sync::begin))
                    .next(chunked("rows", CsvFiles.reader(work.from().get(0), row -> row), sync.writer()))
                    .next(once("delete", sync::deleteMissing))
                    .build();
        }
        if (work.to() != null) {
            return together(List.of(chunked(
                    "rows", OrderTable.reader(database, "TRUE", OrderTable::cells), CsvFiles.writer(work.to()))));
        }
        return together(
                work.source() == null ? work.from().stream().map(this::load).toList() : transfer(work.source()));
    }

    /** Side by side, as a partitioned step runs, without the cost of its manager. */
    private static Flow together(List<Step> steps) {
        Flow[] flows = steps.stream()
                .map(step -> new FlowBuilder<Flow>(step.getName()).start(step).build())
                .toArray(Flow[]::new);
        return flows.length == 1
                ? flows[0]
                : new FlowBuilder<Flow>("split")
                        .split(new SimpleAsyncTaskExecutor())
                        .add(flows)
                        .build();
    }

    private Step once(String name, Runnable action) {
        return new StepBuilder(name, repository)
                .tasklet(
                        (contribution, context) -> {
                            action.run();
                            return RepeatStatus.FINISHED;
                        },
                        transactions)
                .build();
    }

    private Step load(String file) {
        String name = "file " + work.from().indexOf(file);
        return "sales".equals(work.table())
                ? chunked(name, CsvFiles.reader(file, Sale::parse), SaleTable.writer(database, work.key() != null))
                : chunked(name, CsvFiles.reader(file, Order::parse), OrderTable.writer(database));
    }

    private List<Step> transfer(String url) {
        DataSource source = DataSourceBuilder.create().url(url).build();
        return Stream.of("id <= (SELECT max(id) / 2 FROM orders)", "id > (SELECT max(id) / 2 FROM orders)")
                .map(half ->
                        chunked(half, OrderTable.reader(source, half, OrderTable::order), OrderTable.writer(database)))
                .toList();
    }

    private <T> Step chunked(String name, ItemReader<T> reader, ItemWriter<T> writer) {
        return new StepBuilder(name, repository)
                .<T, T>chunk(work.chunk())
                .transactionManager(transactions)
                .reader(reader)
                .writer(writer)
                .build();
    }
}
