package dev.dataflow.benchmarks.springbatch;

import dev.dataflow.benchmarks.orders.Order;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;

/** Joins a reader and a writer. Like the example types, it keeps values as text where nothing needs their types. */
record Steps(Work work, JobRepository repository, PlatformTransactionManager transactions, DataSource database) {
    List<Step> all() {
        if (work.lines()) {
            return List.of(chunked(
                    WholeOrders.reader(Objects.requireNonNull(work.from())), null, WholeOrders.writer(database)));
        }
        if (work.missing() == null) {
            return List.of(step());
        }
        ProductSync sync = new ProductSync(new JdbcTemplate(database));
        return List.of(
                once("begin", sync::begin),
                chunked(CsvFiles.reader(Objects.requireNonNull(work.from()), row -> row), null, sync.writer()),
                once("delete", sync::deleteMissing));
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

    private Step step() {
        String from = work.from();
        String to = work.to();
        if (to == null) {
            return ofOrders(
                    CsvFiles.reader(Objects.requireNonNull(from), Order::parse),
                    OrderTable.writer(database, work.key()));
        }
        if (work.own()) {
            return ofOrders(
                    from == null ? OrderTable.reader(database, OrderTable::order) : CsvFiles.reader(from, Order::parse),
                    CsvFiles.writer(to, Order::cells));
        }
        ItemReader<List<String>> cells =
                from == null ? OrderTable.reader(database, OrderTable::cells) : CsvFiles.reader(from, row -> row);
        return chunked(cells, null, CsvFiles.writer(to, row -> row));
    }

    private Step ofOrders(ItemReader<Order> reader, ItemWriter<Order> writer) {
        return chunked(reader, work.own() ? Order::inCapitals : null, writer);
    }

    private <T> Step chunked(ItemReader<T> reader, @Nullable UnaryOperator<T> change, ItemWriter<T> writer) {
        var step = new StepBuilder("rows", repository)
                .<T, T>chunk(work.chunk())
                .transactionManager(transactions)
                .reader(reader)
                .writer(writer);
        if (change != null) {
            step = step.processor(change::apply);
        }
        return work.skip()
                ? step.faultTolerant()
                        .skip(DataIntegrityViolationException.class)
                        .skipLimit(Integer.MAX_VALUE)
                        .build()
                : step.build();
    }
}
