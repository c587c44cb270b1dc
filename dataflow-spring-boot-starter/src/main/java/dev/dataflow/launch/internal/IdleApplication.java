package dev.dataflow.launch.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;

/**
 * Keeps an application from starting its own work during a command. Its beans are there for dataflows to use, but no
 * message listener or other lifecycle bean starts, no {@code @Scheduled} method runs, and its listeners hear of no
 * start-up. They do hear of jobs.
 */
final class IdleApplication {

    private IdleApplication() {}

    static void keepIdle(ConfigurableApplicationContext context) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        DefaultLifecycleProcessor lifecycle = new StopOnly(beans);
        lifecycle.setTimeoutPerShutdownPhase(DurationStyle.detectAndParse(
                        context.getEnvironment().getProperty("spring.lifecycle.timeout-per-shutdown-phase", "30s"))
                .toMillis());
        beans.registerSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME, lifecycle);

        SimpleApplicationEventMulticaster events = new WithoutStartUp();
        events.setBeanFactory(beans);
        beans.registerSingleton(AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME, events);

        context.addBeanFactoryPostProcessor(factory -> {
            // By type, because Spring 6 and 7 give this bean different names.
            for (String name : factory.getBeanNamesForType(ScheduledAnnotationBeanPostProcessor.class, true, false)) {
                ((BeanDefinitionRegistry) factory).removeBeanDefinition(name);
            }
        });
    }

    /** Starts nothing, and on closing stops whatever {@link ApplicationBeans} started. */
    private static final class StopOnly extends DefaultLifecycleProcessor {
        private final ConfigurableListableBeanFactory beans;
        private volatile boolean refreshed;

        StopOnly(ConfigurableListableBeanFactory beans) {
            this.beans = beans;
            setBeanFactory(beans);
        }

        @Override
        public void onRefresh() {
            super.onRefresh();
            refreshed = true;
        }

        /** Only beans that exist: the inherited method would create the lazy ones. */
        @Override
        protected Map<String, Lifecycle> getLifecycleBeans() {
            Map<String, Lifecycle> made = new LinkedHashMap<>();
            if (refreshed) {
                for (String name : beans.getSingletonNames()) {
                    if (beans.getSingleton(name) instanceof Lifecycle bean && !equals(bean)) {
                        made.put(name, bean);
                    }
                }
            }
            return made;
        }
    }

    /** Keeps the news that the context is up from the application's own listeners. */
    private static final class WithoutStartUp extends SimpleApplicationEventMulticaster {
        @Override
        protected void invokeListener(ApplicationListener<?> listener, ApplicationEvent event) {
            // Spring's own listeners finish wiring on this event.
            boolean springsOwn = listener.getClass().getName().startsWith("org.springframework.")
                    && !(listener instanceof ApplicationListenerMethodAdapter);
            if (springsOwn || !(event instanceof ContextRefreshedEvent)) {
                super.invokeListener(listener, event);
            }
        }
    }
}
