package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Chooses the data source that holds the job tables. */
final class StoreDataSource {
    private StoreDataSource() {}

    /** @param user the bean that will use it, and so must be destroyed before it */
    static DataSource choose(ConfigurableListableBeanFactory beans, @Nullable String wanted, String user) {
        List<String> names = List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class));
        names.forEach(name -> beans.registerDependentBean(name, user));
        if (names.isEmpty()) {
            throw new DataflowException("Dataflow needs a DataSource bean for its job tables, and there is none.");
        }
        if (wanted != null && !wanted.isBlank()) {
            if (!beans.containsBean(wanted) || !beans.isTypeMatch(wanted, DataSource.class)) {
                throw new UsageException(
                        "There is no DataSource bean '%s'. Give --connection or dataflow.connection one of: %s."
                                .formatted(wanted, String.join(", ", names)));
            }
            return beans.getBean(wanted, DataSource.class);
        }
        try {
            return beans.getBean(DataSource.class);
        } catch (NoSuchBeanDefinitionException e) {
            throw new DataflowException(
                    "No DataSource bean is primary. Set dataflow.connection to the one for the job tables: %s."
                            .formatted(String.join(" or ", names)));
        }
    }
}
