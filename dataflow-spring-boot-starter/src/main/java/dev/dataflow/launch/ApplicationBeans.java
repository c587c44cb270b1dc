package dev.dataflow.launch;

import dev.dataflow.DataflowType;
import dev.dataflow.cli.Beans;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/** Gives a command its beans, and starts the lifecycle beans that they and the dataflow types depend on. */
final class ApplicationBeans implements Beans {
    private final ConfigurableListableBeanFactory beans;
    private final Map<Class<?>, Object> given = new HashMap<>();
    private final Set<String> visited = new HashSet<>();

    ApplicationBeans(ConfigurableApplicationContext context) {
        this.beans = context.getBeanFactory();
    }

    @Override
    public <T> T get(Class<T> type) {
        // Remembered, because after SIGTERM the context is closed while the command still prints.
        return type.cast(given.computeIfAbsent(type, this::make));
    }

    private Object make(Class<?> type) {
        Object bean = beans.getBean(type);
        for (String name : beans.getSingletonNames()) {
            Object made = beans.getSingleton(name);
            if (type.isInstance(made) || made instanceof DataflowType<?>) {
                startWithDependencies(name);
            }
        }
        return bean;
    }

    private void startWithDependencies(String name) {
        if (!visited.add(name)) {
            return;
        }
        Arrays.stream(beans.getDependenciesForBean(name)).forEach(this::startWithDependencies);
        if (beans.getSingleton(name) instanceof SmartLifecycle bean && bean.isAutoStartup() && !bean.isRunning()) {
            bean.start();
        }
    }
}
