package dev.dataflow.launch.internal;

import dev.dataflow.DataflowType;
import dev.dataflow.cli.internal.Invocation.Beans;
import dev.dataflow.job.JobEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.SmartLifecycle;

/** Gives a command its beans, and starts the lifecycle beans that they and the dataflow types depend on. */
final class ApplicationBeans implements Beans, BeanPostProcessor {
    private final ConfigurableApplicationContext context;
    private final ConfigurableListableBeanFactory beans;
    private final Map<Class<?>, Object> given = new HashMap<>();
    private final Set<String> visited = ConcurrentHashMap.newKeySet();

    private ApplicationBeans(ConfigurableApplicationContext context) {
        this.context = context;
        this.beans = context.getBeanFactory();
    }

    static Beans of(ConfigurableApplicationContext context) {
        ApplicationBeans beans = new ApplicationBeans(context);
        context.getBeanFactory().addBeanPostProcessor(beans);
        return beans;
    }

    @Override
    public <T> T get(Class<T> type) {
        // Remembered, because after SIGTERM the context is closed while the command still prints.
        return type.cast(given.computeIfAbsent(type, this::make));
    }

    @Override
    public void onJobEvent(Consumer<JobEvent> listener) {
        context.addApplicationListener(event -> {
            if (event instanceof PayloadApplicationEvent<?> wrapped && wrapped.getPayload() instanceof JobEvent job) {
                listener.accept(job);
            }
        });
    }

    /** Types are mostly made later than a command's beans: when the first job needs them. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DataflowType<?>) {
            startDependencies(name);
        }
        return bean;
    }

    private Object make(Class<?> type) {
        Object bean = beans.getBean(type);
        for (String name : beans.getSingletonNames()) {
            Object made = beans.getSingleton(name);
            if (type.isInstance(made) || made instanceof DataflowType<?>) {
                start(name);
            }
        }
        return bean;
    }

    private void start(String name) {
        if (visited.add(name)) {
            startDependencies(name);
            if (beans.getSingleton(name) instanceof SmartLifecycle bean && bean.isAutoStartup() && !bean.isRunning()) {
                bean.start();
            }
        }
    }

    private void startDependencies(String name) {
        Arrays.stream(beans.getDependenciesForBean(name)).forEach(this::start);
    }
}
