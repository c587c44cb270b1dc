package dev.dataflow.job.internal;

import dev.dataflow.UsageException;
import java.util.Collection;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stored form of a secret option, which is written as its name. */
record SecretName(String name) {

    /** Refuses any name in the stored options that no secret has. It may be a password, so it is not repeated. */
    static void requireSet(@Nullable Object stored, String option, Predicate<String> isSet) {
        if (stored instanceof Map<?, ?> group) {
            group.forEach((member, value) -> requireSet(value, OptionKind.memberName(option, member), isSet));
        } else if (stored instanceof Collection<?> list) {
            list.forEach(value -> requireSet(value, option, isSet));
        } else if (stored instanceof SecretName secret && !isSet.test(secret.name)) {
            throw new UsageException(
                    ("The option '%s' names no secret that is set. Give the value to JobRuntime.Builder.secrets, or in"
                                    + " Spring Boot set dataflow.secrets.NAME, and give its name as the option.")
                            .formatted(option));
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
