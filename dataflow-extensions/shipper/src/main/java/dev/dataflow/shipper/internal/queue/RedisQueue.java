package dev.dataflow.shipper.internal.queue;

import dev.dataflow.DataflowException;
import dev.dataflow.runtime.StoredText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/**
 * Keeps the shipper's changes in Redis. Every operation is one call of {@code queue.lua}, which also describes the
 * keys.
 */
public final class RedisQueue implements ChangeQueue {
    private final StringRedisTemplate redis;
    private final RedisScript<? extends List<?>> script;
    private final String prefix;

    @SuppressWarnings("unchecked")
    public RedisQueue(RedisConnectionFactory connections, String keyPrefix) {
        this.redis = new StringRedisTemplate(connections);
        this.script = RedisScript.of(source(), (Class<List<?>>) (Class<?>) List.class);
        // The braces put all keys in one slot of a cluster, as a script needs.
        this.prefix = "{" + keyPrefix + "}:";
    }

    private static String source() {
        try {
            return new ClassPathResource("queue.lua", RedisQueue.class).getContentAsString(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void append(List<Lane> lanes, List<String> bodies, long pushedAt) {
        List<String> keys = new ArrayList<>(registryKeys());
        List<Object> arguments = new ArrayList<>(List.of("append"));
        for (Lane lane : lanes) {
            Collections.addAll(keys, key(lane, "state"), key(lane, "changes"));
            arguments.add(lane.key());
        }
        bodies.forEach(body -> arguments.add(pushedAt + " " + body));
        call(keys, arguments.toArray());
    }

    @Override
    public Instant now() {
        List<String> time = call(registryKeys(), "time");
        return Instant.ofEpochSecond(number(time, 0), number(time, 1) * 1_000);
    }

    @Override
    public Set<Lane> lanes() {
        List<String> reply = call(registryKeys(), "lanes");
        List<String> lanes = Boolean.parseBoolean(reply.get(0)) ? reply.subList(1, reply.size()) : findLanes();
        return lanes.stream().map(Lane::ofKey).collect(Collectors.toSet());
    }

    /** Goes through all of Redis's keys, which is needed only at first and after the set of lanes was evicted. */
    private List<String> findLanes() {
        String pattern = prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*/*:*";
        Set<String> found = new HashSet<>();
        String cursor = "0";
        do {
            List<String> reply = call(registryKeys(), "scan", cursor, pattern);
            cursor = reply.get(0);
            reply.stream().skip(1).forEach(key -> found.add(key.substring(prefix.length(), key.lastIndexOf(':'))));
        } while (!cursor.equals("0"));
        return call(
                registryKeys(),
                Stream.concat(Stream.of("register"), found.stream()).toArray());
    }

    @Override
    public List<String> losses(Lane lane) {
        List<String> reply = call(keys(lane), "losses");
        return IntStream.iterate(0, i -> i < reply.size(), i -> i + 3)
                .mapToObj(i -> describeLoss(reply.get(i), number(reply, i + 1), reply.get(i + 2)))
                .toList();
    }

    /** @param ids a few of the ids concerned, or empty if they went with the data */
    private static String describeLoss(String kind, long count, String ids) {
        String what = switch (kind) {
            case "STATE" -> "the queue's state, and any changes that it held";
            case "QUEUED" -> "queued changes (%d)".formatted(count);
            case "UNDELIVERED" -> "failed or postponed changes (%d)".formatted(count);
            case "WATCHED" -> "the record of ids that a late request may overwrite (%d)".formatted(count);
            default -> throw new IllegalArgumentException("Unknown kind of loss: " + kind);
        };
        return "Redis has lost %s%s.".formatted(what, ids.isEmpty() ? "" : ", among them the ids " + ids);
    }

    @Override
    public void forgetLosses(Lane lane) {
        call(keys(lane), "forgetLosses");
    }

    @Override
    public Backlog backlog(Lane lane) {
        List<String> reply = call(keys(lane), "backlog");
        return new Backlog(number(reply, 0), number(reply, 1), number(reply, 2));
    }

    @Override
    public List<Queued> changes(Lane lane, long after, Limit limit) {
        List<String> reply = call(keys(lane), "changes", after, limit.count(), limit.characters());
        long before = number(reply, 0);
        return IntStream.range(1, reply.size())
                .mapToObj(i -> new Queued(
                        before + i, reply.get(i).substring(reply.get(i).indexOf(' ') + 1)))
                .toList();
    }

    @Override
    public List<String> notes(Lane lane, Shelf shelf, long from, long to, Limit limit) {
        return call(keys(lane), "notes", shelf, from, to, limit.count(), limit.characters());
    }

    @Override
    public List<String> notesOf(Lane lane, Shelf shelf, Collection<String> ids) {
        return call(
                keys(lane),
                Stream.concat(Stream.of("notesOf", shelf.name()), ids.stream()).toArray());
    }

    @Override
    public long countNotes(Lane lane, Shelf shelf, long from, long to) {
        return number(call(keys(lane), "countNotes", shelf, from, to), 0);
    }

    @Override
    public long hasten(Lane lane, Shelf shelf, long from, long to) {
        // Counted first: a shipper may be failing the same notes again as fast as they are revived.
        long wanted = countNotes(lane, shelf, from, to);
        long total = 0;
        for (long moved = 1; moved > 0 && total < wanted; total += moved) {
            moved = number(call(keys(lane), "hasten", shelf, from, to), 0);
        }
        return total;
    }

    @Override
    public Versioned state(Lane lane) {
        List<String> reply = call(keys(lane), "state");
        return reply.isEmpty() ? new Versioned(0, null) : new Versioned(number(reply, 0), reply.get(1));
    }

    @Override
    public boolean commit(
            Lane lane, String holder, long version, String state, List<Queued> removed, List<Note> notes) {
        long upTo = removed.isEmpty() ? 0 : removed.get(removed.size() - 1).number();
        List<Object> arguments = new ArrayList<>(List.of("commit", holder, version, state, upTo));
        for (Note note : notes) {
            Collections.addAll(arguments, note.shelf(), note.id(), note.due(), Objects.toString(note.body(), ""));
        }
        return !call(keys(lane), arguments.toArray()).isEmpty();
    }

    private List<String> registryKeys() {
        return List.of(prefix + "lanes", prefix + "lane-count");
    }

    private List<String> keys(Lane lane) {
        Stream<String> own = Stream.of("state", "changes", "undelivered", "undelivered-due", "watched", "watched-due")
                .map(part -> key(lane, part));
        return Stream.concat(own, Stream.of(prefix + "lanes")).toList();
    }

    private String key(Lane lane, String part) {
        return prefix + lane.key() + ":" + part;
    }

    private List<String> call(List<String> keys, Object... arguments) {
        try {
            List<?> reply = redis.execute(
                    script, keys, Stream.of(arguments).map(String::valueOf).toArray());
            return Objects.requireNonNull(reply).stream()
                    .filter(Objects::nonNull)
                    .map(String::valueOf)
                    .toList();
        } catch (DataAccessException e) {
            throw new DataflowException(
                    "The shipper's queue in Redis failed: %s. Check that Redis is running, and spring.data.redis.*."
                            .formatted(StoredText.storable(
                                    String.valueOf(e.getMostSpecificCause().getMessage()))),
                    e);
        }
    }

    private static long number(List<String> reply, int index) {
        return Long.parseLong(reply.get(index));
    }
}
