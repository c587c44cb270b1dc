package dev.dataflow.elasticsearch;

import dev.dataflow.RejectedItemException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sends one list of operations, in requests of bounded size. */
final class Bulk {
    private static final int TOO_LARGE = 413;
    private static final int BUSY_RETRIES = 5;
    private static final long FIRST_WAIT_MILLIS = 100;

    private final Endpoint endpoint;
    private final List<Refusal> refusals = new ArrayList<>();
    private int maxBytes;

    @SuppressWarnings("ArrayRecordComponent") // Items are never compared.
    private record Item(int position, Operation operation, byte[] lines) {
        List<String> document() {
            return List.of(operation.index(), operation.id());
        }
    }

    Bulk(Endpoint endpoint, int maxBytes) {
        this.endpoint = endpoint;
        this.maxBytes = maxBytes;
    }

    List<Refusal> send(List<Operation> operations) throws InterruptedException {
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
        HttpResponse<String> response = endpoint.post(body);
        if (response.statusCode() == TOO_LARGE) {
            split(items, body.length, retried);
            return;
        }
        Map<Integer, Refusal> refused = new BulkReply(endpoint, response).refusals(items.size());
        List<Item> again = new ArrayList<>();
        Set<List<String>> postponed = new HashSet<>();
        for (int i = 0; i < items.size() && !refused.isEmpty(); i++) {
            Item item = items.get(i);
            Refusal refusal = refused.get(i);
            boolean busy = refusal != null && refusal.passing();
            // A later operation on the same document goes again too, or the earlier one would overwrite it.
            if (retried < BUSY_RETRIES && (busy || postponed.contains(item.document()))) {
                postponed.add(item.document());
                again.add(item);
            } else if (refusal != null) {
                refusals.add(new Refusal(item.position, refusal.reason(), busy));
            }
        }
        if (!again.isEmpty()) {
            Thread.sleep(FIRST_WAIT_MILLIS << retried);
            post(again, retried + 1);
        }
    }

    private void split(List<Item> items, int bytes, int retried) throws InterruptedException {
        if (items.size() == 1) {
            String reason =
                    "At %d bytes, the document is larger than the server accepts (413). Make it smaller, or raise"
                            + " http.max_content_length.";
            refusals.add(new Refusal(items.get(0).position, reason.formatted(bytes), false));
            return;
        }
        maxBytes = Math.min(maxBytes, bytes / 2);
        post(items.subList(0, items.size() / 2), retried);
        post(items.subList(items.size() / 2, items.size()), retried);
    }

    private static byte[] join(List<Item> items) {
        ByteBuffer body = ByteBuffer.allocate(
                items.stream().mapToInt(item -> item.lines.length).sum());
        items.forEach(item -> body.put(item.lines));
        return body.array();
    }
}
