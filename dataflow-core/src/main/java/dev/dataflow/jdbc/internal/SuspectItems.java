package dev.dataflow.jdbc.internal;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Items that failed alone, with an error that does not say whether the item or the target is at fault. */
final class SuspectItems {
    /** Once so many have failed and none has passed in between, the error is taken to hit every item. */
    private static final int MOST_IN_A_ROW = 200;

    private final Map<Integer, Exception> failures = new LinkedHashMap<>();

    void add(int index, Exception failure) throws Exception {
        failures.put(index, failure);
        if (failures.size() > MOST_IN_A_ROW) {
            throw firstFailure();
        }
    }

    int count() {
        return failures.size();
    }

    Set<Integer> indexes() {
        return failures.keySet();
    }

    Exception firstFailure() {
        return failures.values().iterator().next();
    }

    /** Whether several failed in the very same words, as they do for a cause that lies in none of them. */
    boolean failedAlike() {
        Set<Optional<String>> wordings = new HashSet<>();
        failures.values()
                .forEach(failure ->
                        wordings.add(RejectionReasons.sqlCause(failure).map(RejectionReasons::oneLine)));
        return count() > 1 && wordings.size() == 1;
    }

    void refuse(RefusalSearch.Refusals refusals) throws Exception {
        for (Map.Entry<Integer, Exception> suspect : failures.entrySet()) {
            refusals.refuse(suspect.getKey(), suspect.getValue());
        }
        failures.clear();
    }
}
