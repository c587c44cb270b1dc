package dev.dataflow.elasticsearch.internal;

import dev.dataflow.Backoff;
import dev.dataflow.RejectedItemException;
import dev.dataflow.TransientException;
import dev.dataflow.elasticsearch.Operation;
import dev.dataflow.elasticsearch.Refusal;
import dev.dataflow.http.internal.RetryAfter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sends one list of operations to a search server in requests of bounded size, and retries what it was too busy for.
 */
public final class BulkSender {
    private static final int RETRIES = 5;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final BulkEndpoint endpoint;
    private final Patience patience;
    private final List<Refusal> refusals = new ArrayList<>();
    private int maxBytes;

    /** @param resendsUnanswered false for a caller that must know of each request that may still arrive */
    public record Patience(Duration firstWait, boolean resendsUnanswered, Pause pause) {
        public static final Patience BRIEF =
                new Patience(Duration.ofMillis(100), false, wait -> Thread.sleep(wait.toMillis()));
    }

    public interface Pause {
        void take(Duration length) throws InterruptedException;
    }

    @SuppressWarnings("ArrayRecordComponent") // Items are never compared.
    private record Item(int position, Operation operation, byte[] lines) {
        List<String> document() {
            return List.of(operation.index(), operation.id());
        }
    }

    public BulkSender(BulkEndpoint endpoint, int maxBytes, Patience patience) {
        this.endpoint = endpoint;
        this.patience = patience;
        this.maxBytes = maxBytes;
    }

    public List<Refusal> send(List<Operation> operations) throws InterruptedException {
        BulkLines lines = new BulkLines();
        List<Item> request = new ArrayList<>();
        long size = 0;
        for (int position = 0; position < operations.size(); position++) {
            Item item;
            try {
                item = new Item(position, operations.get(position), lines.of(operations.get(position)));
            } catch (RejectedItemException e) {
                refusals.add(new Refusal(position, String.valueOf(e.getMessage()), false));
                continue;
            }
            if (size + item.lines.length > maxBytes) {
                post(request, 0);
                request.clear();
                size = 0;
            }
            request.add(item);
            size += item.lines.length;
        }
        post(request, 0);
        refusals.sort(Comparator.comparingInt(Refusal::position));
        return refusals;
    }

    private void post(List<Item> items, int retried) throws InterruptedException {
        if (items.isEmpty()) {
            return;
        }
        byte[] body = join(items);
        BulkReply reply;
        try {
            reply = endpoint.post(body).answered();
        } catch (TransientException e) {
            if (!patience.resendsUnanswered || retried == RETRIES) {
                throw e;
            }
            retry(items, retried, Duration.ZERO);
            return;
        }
        if (items.size() > 1 && reply.blamesContent()) {
            if (reply.isTooLarge()) {
                maxBytes = Math.min(maxBytes, body.length / 2);
            }
            post(items.subList(0, items.size() / 2), retried);
            post(items.subList(items.size() / 2, items.size()), retried);
            return;
        }
        List<Item> again = settle(items, reply.refusals(items.size(), body.length), retried < RETRIES);
        if (!again.isEmpty()) {
            retry(again, retried, reply.askedWait());
        }
    }

    private void retry(List<Item> items, int retried, Duration asked) throws InterruptedException {
        patience.pause.take(RetryAfter.before(retried, new Backoff(patience.firstWait, LONGEST_WAIT), asked));
        post(items, retried + 1);
    }

    /** Records the refusals that are final, and returns what must be sent again. */
    private List<Item> settle(List<Item> items, Map<Integer, Refusal> refused, boolean mayRetry) {
        List<Item> again = new ArrayList<>();
        Set<List<String>> postponed = new HashSet<>();
        for (int i = 0; i < items.size() && !refused.isEmpty(); i++) {
            Item item = items.get(i);
            Refusal refusal = refused.get(i);
            boolean busy = refusal != null && refusal.retryable();
            // A later operation on the same document goes again too, or the earlier one would overwrite it.
            if (mayRetry && (busy || postponed.contains(item.document()))) {
                postponed.add(item.document());
                again.add(item);
            } else if (refusal != null) {
                refusals.add(new Refusal(item.position, refusal.reason(), busy));
            }
        }
        return again;
    }

    private static byte[] join(List<Item> items) {
        ByteBuffer body = ByteBuffer.allocate(
                items.stream().mapToInt(item -> item.lines.length).sum());
        items.forEach(item -> body.put(item.lines));
        return body.array();
    }
}
