package dev.dataflow.examples;

import dev.dataflow.launch.CommandLauncher;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** An ordinary Spring Boot application; the starter gives it its commands and its dashboard. */
@SpringBootApplication(proxyBeanMethods = false)
public final class ExampleApplication {

    private ExampleApplication() {}

    public static void main(String[] args) {
        SpringApplication application = new SpringApplication(ExampleApplication.class);
        application.addListeners(new WithoutCommand());
        application.run(CommandLauncher.commandsOnly(args));
    }

    /** Serves the dashboard if that is enabled. Asked for nothing at all, it lists the commands. */
    private static final class WithoutCommand implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {

        @Override
        public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
            ConfigurableEnvironment environment = event.getEnvironment();
            if (environment.getProperty("dataflow.dashboard.enabled", Boolean.class, false)
                    && !environment.containsProperty("dataflow.command")) {
                environment
                        .getPropertySources()
                        .addFirst(new MapPropertySource(
                                "dashboard", Map.of("spring.main.web-application-type", "servlet")));
            } else if (event.getArgs().length == 0
                    && !environment.getProperty("dataflow.worker.enabled", Boolean.class, false)) {
                main(new String[] {"--help"});
            }
        }
    }
}
