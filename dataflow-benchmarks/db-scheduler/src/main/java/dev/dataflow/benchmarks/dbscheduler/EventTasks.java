package dev.dataflow.benchmarks.dbscheduler;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.event.AbstractSchedulerListener;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.sql.DataSource;

/** Runs the COUNT tasks that are due, each of which inserts a row, and exits when their history is stored. */
public final class EventTasks {
    private static final int THREADS = 20;

    private EventTasks() {}

    public static void main(String[] args) throws InterruptedException, SQLException {
        BlockingQueue<ExecutionComplete> completed = new LinkedBlockingQueue<>();
        try (var database = new HikariDataSource()) {
            database.setJdbcUrl(System.getenv("SPRING_DATASOURCE_URL"));
            database.setMaximumPoolSize(THREADS + 2);
            Scheduler scheduler = Scheduler.create(
                            database,
                            Tasks.oneTime("write-event")
                                    .execute((task, context) -> write(database, Long.parseLong(task.getId()))))
                    .threads(THREADS)
                    .pollUsingLockAndFetch(4.0, 20.0)
                    .addSchedulerListener(new AbstractSchedulerListener() {
                        @Override
                        public void onExecutionComplete(ExecutionComplete execution) {
                            completed.add(execution);
                        }
                    })
                    .build();
            scheduler.start();
            try {
                keepHistory(database, completed, Long.parseLong(args[0]));
            } finally {
                scheduler.stop();
            }
        }
    }

    private static void write(DataSource database, long id) {
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO events (id) VALUES (?)")) {
            insert.setLong(1, id);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** db-scheduler deletes a task that is done. The cheapest history is one written in batches, off its threads. */
    private static void keepHistory(DataSource database, BlockingQueue<ExecutionComplete> completed, long count)
            throws SQLException, InterruptedException {
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO history VALUES (?, ?, ?)")) {
            for (long left = count; left > 0; ) {
                List<ExecutionComplete> batch = new ArrayList<>();
                while (batch.size() < Math.min(left, 1_000)) {
                    batch.add(completed.take());
                }
                for (ExecutionComplete execution : batch) {
                    insert.setLong(1, Long.parseLong(execution.getExecution().getId()));
                    insert.setLong(
                            2,
                            execution
                                    .getTimeDone()
                                    .minus(execution.getDuration())
                                    .toEpochMilli());
                    insert.setLong(3, execution.getTimeDone().toEpochMilli());
                    insert.addBatch();
                }
                insert.executeBatch();
                left -= batch.size();
            }
        }
    }
}
