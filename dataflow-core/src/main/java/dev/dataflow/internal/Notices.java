package dev.dataflow.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A job's notices by topic, in the order in which the topics came up. Safe to use from any thread. */
public final class Notices {
    /**
     * They are stored with every checkpoint, and so bounded. Topics such as "titles of a.csv" have a bound of their own,
     * so that a glob of many files leaves room for what the writers have to say.
     */
    private static final int MOST = 100;

    private static final String OVERFLOW = "more notices";

    private final Map<String, String> texts = new LinkedHashMap<>();
    private long ofSubjects;
    private long others;

    /** Keeps the text in place of the topic's earlier one. Returns false if that was the same. */
    public synchronized boolean put(String topic, String text) {
        boolean ofSubject = topic.contains(" of ") && !topic.equals(text);
        if (!texts.containsKey(topic) && (ofSubject ? ofSubjects++ : others++) >= MOST) {
            texts.put(OVERFLOW, "There are more than %d notices. The job's log has the others.".formatted(MOST));
            return true;
        }
        String kept = Faults.shorten(text);
        return !kept.equals(texts.put(topic, kept));
    }

    public synchronized Map<String, String> byTopic() {
        return new LinkedHashMap<>(texts);
    }

    public synchronized List<String> texts() {
        return texts.values().stream().distinct().toList();
    }
}
