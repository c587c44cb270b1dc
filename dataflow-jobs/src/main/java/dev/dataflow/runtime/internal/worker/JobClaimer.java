package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.Job;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.AttemptSecrets;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobQueue;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.runtime.internal.store.StoredJob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the jobs that a worker takes: of types that it knows, in order, and within the types' limits. */
final class JobClaimer {
    private final WorkerContext context;
    private final Worker worker;
    private final Map<String, Rule> rules = new HashMap<>();

    /** @param mutex the key under which the type's jobs are counted, if their number is limited */
    private record Rule(RegisteredType type, @Nullable String mutex, int limit) {
        static Rule of(RegisteredType type) {
            var policy = type.policy();
            String mutex = policy.mutex().map(key -> "key:" + key).orElse("type:" + type.name());
            boolean limited = policy.concurrency() > 0;
            return new Rule(type, limited ? mutex : null, policy.concurrency());
        }

        boolean hasRoom(Map<String, Integer> running) {
            return mutex == null || running.getOrDefault(mutex, 0) < limit;
        }
    }

    /** @param more whether another claim might find something at once */
    record Claim(List<Attempt> attempts, boolean more) {}

    JobClaimer(WorkerContext context, Worker worker) {
        this.context = context;
        this.worker = worker;
        for (RegisteredType type :
                context.types().all().stream().filter(worker::takes).toList()) {
            Rule rule = Rule.of(type);
            rules.put(type.name(), rule);
            // Jobs that were queued before a type was renamed have what is now an alias.
            type.aliases().forEach(alias -> rules.put(alias, rule));
        }
        Map.copyOf(rules).forEach((name, rule) -> rules.putIfAbsent(NewJob.UNDO + name, rule));
    }

    /**
     * @param free how many jobs can start at once
     * @param wanted how many to take if they are short
     */
    Claim claim(int free, int wanted, ClaimPacer pacer) {
        return worker.transaction(sql -> {
            JobQueue queue = new JobQueue(sql);
            List<StoredJob> due = queue.lockDue(typesWithRoom(queue), wanted);
            Map<String, Integer> running = lockAndCount(queue, due);
            List<StoredJob> chosen = new ArrayList<>();
            boolean crowded = false;
            for (StoredJob job : due) {
                Rule rule = ruleOf(job);
                if (chosen.size() >= free && !pacer.expectsShort(rule.type, job.job())) {
                    break;
                }
                if (rule.hasRoom(running)) {
                    chosen.add(job);
                    if (rule.mutex != null) {
                        running.merge(rule.mutex, 1, Integer::sum);
                    }
                } else {
                    crowded = true;
                }
            }
            return new Claim(take(queue, chosen, free), crowded);
        });
    }

    /** Whether a job of the type could start now. If so, that holds until the transaction ends. */
    boolean hasRoom(StoreSql sql, RegisteredType type) {
        Rule rule = Rule.of(type);
        if (rule.mutex == null) {
            return true;
        }
        JobQueue queue = new JobQueue(sql);
        queue.lockMutexes(Set.of(rule.mutex));
        return rule.hasRoom(queue.runningByMutex());
    }

    /** Takes this job, unless it is not pending. */
    Optional<Attempt> claim(StoreSql sql, long id) {
        StoredJob job = new JobStore(sql).lock(id);
        return job.job().status() == Job.Status.PENDING
                        && rules.containsKey(job.job().type())
                ? Optional.of(take(new JobQueue(sql), List.of(job), 1).get(0))
                : Optional.empty();
    }

    private List<String> typesWithRoom(JobQueue queue) {
        boolean anyLimited = rules.values().stream().anyMatch(rule -> rule.mutex != null);
        Map<String, Integer> running = anyLimited ? queue.runningByMutex() : Map.of();
        return rules.entrySet().stream()
                .filter(entry -> entry.getValue().hasRoom(running))
                .map(Map.Entry::getKey)
                .toList();
    }

    private Map<String, Integer> lockAndCount(JobQueue queue, List<StoredJob> due) {
        Set<String> mutexes = due.stream()
                .map(job -> ruleOf(job).mutex)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        if (mutexes.isEmpty()) {
            return new HashMap<>();
        }
        queue.lockMutexes(mutexes);
        return queue.runningByMutex();
    }

    /** One statement for each stretch of jobs that are claimed alike, which keeps them in order. */
    private List<Attempt> take(JobQueue queue, List<StoredJob> jobs, int free) {
        List<Attempt> attempts = new ArrayList<>(jobs.size());
        while (attempts.size() < jobs.size()) {
            int from = attempts.size();
            String mutex = ruleOf(jobs.get(from)).mutex;
            int to = from + 1;
            while (to < jobs.size() && to != free && Objects.equals(ruleOf(jobs.get(to)).mutex, mutex)) {
                to++;
            }
            Instant now = queue.sql().now();
            long nanos = context.database().nanoTime();
            for (StoredJob claimed : queue.claim(
                    jobs.subList(from, to),
                    worker.name(),
                    mutex,
                    now,
                    context.settings().lease(),
                    /* ahead= */ from >= free)) {
                attempts.add(new Attempt(
                        claimed,
                        ruleOf(claimed).type,
                        new AttemptSecrets(context.secrets()),
                        context.database()::nanoTime,
                        nanos));
            }
        }
        return attempts;
    }

    private Rule ruleOf(StoredJob job) {
        return Objects.requireNonNull(rules.get(job.job().type()));
    }
}
