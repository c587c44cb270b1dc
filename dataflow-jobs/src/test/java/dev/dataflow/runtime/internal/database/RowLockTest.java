package dev.dataflow.runtime.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.job.JobRequest;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.runtime.internal.store.WorkerStore;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestDatabase.Kind;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowLockTest {
    @ParameterizedTest
    @EnumSource(TestDatabase.Server.class)
    @EnumSource(value = Kind.class, names = "H2")
    void lockingAJobReadsItsWorkersHeartbeatAndLeavesThatFree(TestDatabase.Choice choice) throws IOException {
        try (TestDatabase database = choice.create()) {
            StoreDatabase store = StoreDatabase.of(database);
            store.change(sql -> new WorkerStore(sql).beat("w", List.of(), 1, Duration.ofMinutes(1)));
            long id = store.transaction(sql -> new JobStore(sql).add(NewJob.requested(JobRequest.of("note"), "", 0)))
                    .orElseThrow();
            database.execute("UPDATE dataflow_job SET status = 'RUNNING', worker = 'w', heartbeat_at = 0");

            List<String> free = store.transaction(sql -> {
                assertThat(new JobStore(sql).lock(id).job().heartbeatAt()).isAfter(Instant.EPOCH);
                return store.transaction(other -> {
                    assertThat(new JobStore(other).tryLock(id)).isEmpty();
                    return other.list("SELECT name FROM {worker} {skip locked}", ResultRow::text);
                });
            });

            assertThat(free).containsExactly("w");
        }
    }

    @ParameterizedTest
    @EnumSource(TestDatabase.Server.class)
    void everyOpenTransactionOfAnOwnerIsEndedAndNoOther(TestDatabase.Choice choice) throws IOException, SQLException {
        String owner = JobLease.ownerOf(UUID.randomUUID().toString().substring(24));
        try (TestDatabase database = choice.create()) {
            StoreDatabase store = StoreDatabase.of(database);
            store.prepare();
            try (BorrowedConnection first = store.lend(owner + " job 1.1");
                    BorrowedConnection second = store.lend(owner + " job 1.1");
                    BorrowedConnection other = store.lend(owner + " job 1.12")) {
                List<Connection> connections = List.of(first.connection(), second.connection(), other.connection());

                store.endSessionOf(owner + " job 1.1");

                await().until(() ->
                        !connections.get(0).isValid(5) && !connections.get(1).isValid(5));
                assertThat(connections.get(2).isValid(5)).isTrue();
            }
        }
    }
}
