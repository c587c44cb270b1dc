package dev.dataflow.pipeline.internal.types;

import dev.dataflow.JobContext;
import dev.dataflow.UsageException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;

/** The databases that the option {@code connection} can name. */
public record NamedConnections(ListableBeanFactory beans) {
    /** The job store's database if there is no name. */
    public DataSource get(Optional<String> name, JobContext job) {
        return name.map(it -> beans.getBean(checked(it), DataSource.class)).orElseGet(job::dataSource);
    }

    /** Refuses an unknown name, and opens nothing. The message leaves the name out, in case it is a URL with a password. */
    public String checked(String name) {
        if (!beans.containsBean(name) || !beans.isTypeMatch(name, DataSource.class)) {
            throw new UsageException(
                    "There is no DataSource bean of the name that 'connection' gives. The application has %s."
                            .formatted(List.of(beans.getBeanNamesForType(DataSource.class, true, false))));
        }
        return name;
    }
}
