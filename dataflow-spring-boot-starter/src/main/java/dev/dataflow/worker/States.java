package dev.dataflow.worker;

import dev.dataflow.UsageException;
import dev.dataflow.job.KnownType;
import dev.dataflow.job.State;
import dev.dataflow.job.StateKey;
import dev.dataflow.store.StateStore;
import java.util.List;
import java.util.Objects;

/** Shows and changes watermarks for people, who name types by alias and spell options as they like. */
record States(Workplace workplace) {

    List<State> list(StateKey key) {
        StateKey stored = asStored(key);
        return workplace.database().read(sql -> new StateStore(sql).list(stored));
    }

    State set(StateKey key, String value) {
        StateKey stored = asStored(key);
        return workplace.database().transaction(sql -> {
            StateStore states = new StateStore(sql);
            StateKey one = stored.type() != null && stored.options() == null ? only(states, stored) : stored;
            states.set(one, value, null);
            return states.list(one).get(0);
        });
    }

    List<State> reset(StateKey key) {
        StateKey stored = asStored(key);
        return workplace.database().transaction(sql -> {
            StateStore states = new StateStore(sql);
            List<State> before = states.list(stored);
            before.forEach(state -> states.remove(state.key()));
            return before;
        });
    }

    private StateKey only(StateStore states, StateKey ofType) {
        String type = Objects.requireNonNull(ofType.type());
        List<State> all = states.list(ofType);
        if (all.size() > 1) {
            throw new UsageException(
                    "'%s' has %d watermarks, each for other options. Give the options of the one to set."
                            .formatted(type, all.size()));
        }
        return all.isEmpty()
                ? asStored(StateKey.ofType(type, "{}"))
                : all.get(0).key();
    }

    private StateKey asStored(StateKey key) {
        Long scheduleId = key.scheduleId();
        if (scheduleId != null) {
            return workplace.database().read(sql -> {
                new StateStore(sql).requireSchedule(scheduleId);
                return StateKey.ofSchedule(scheduleId);
            });
        }
        KnownType type = workplace.types().get(Objects.requireNonNull(key.type()));
        return new StateKey(null, type.name(), key.options() == null ? null : type.canonical(key.options()));
    }
}
