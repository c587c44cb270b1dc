package dev.dataflow.launch.internal;

import dev.dataflow.cli.internal.Invocation;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.util.ClassUtils;

/** Sets the Spring properties under which a command runs: no web server, no workers, lazy beans and little logging. */
record CommandProperties(Invocation.Ready command, ApplicationArgs arguments) {
    private static final String COMMAND_LINE = CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME;

    /** Spring Boot keeps the source of this name behind the configuration files. */
    private static final String DEFAULTS = "defaultProperties";

    void applyTo(ConfigurableEnvironment environment) {
        MutablePropertySources sources = environment.getPropertySources();
        if (sources.get(COMMAND_LINE) instanceof SimpleCommandLinePropertySource) {
            // A flag such as --limit=5 is the command's, and must not set the application's property "limit".
            sources.replace(
                    COMMAND_LINE,
                    new SimpleCommandLinePropertySource(arguments.properties().toArray(String[]::new)));
        }
        sources.addFirst(new MapPropertySource("dataflowCommand", fixed()));

        Map<String, Object> defaults = defaults();
        if (sources.remove(DEFAULTS) instanceof MapPropertySource own) {
            own.getSource().forEach(defaults::putIfAbsent);
        }
        sources.addLast(new MapPropertySource(DEFAULTS, defaults));
    }

    private Map<String, Object> fixed() {
        Map<String, Object> properties = new HashMap<>();
        properties.put("dataflow.command", command.name());
        properties.put("dataflow.worker.enabled", "false");
        command.connection().ifPresent(name -> properties.put("dataflow.connection", name));
        properties.put("spring.main.web-application-type", "none");
        properties.put("spring.main.banner-mode", "off");
        properties.put("spring.main.register-shutdown-hook", "true");
        properties.put("spring.output.ansi.enabled", "never");
        properties.put("logging.charset.console", "UTF-8");
        return properties;
    }

    /** What the application's own configuration may overrule. */
    private Map<String, Object> defaults() {
        Map<String, Object> properties = new HashMap<>();
        properties.put("spring.main.lazy-initialization", "true");
        properties.put("spring.main.log-startup-info", "false");
        if (!wantsLog()) {
            // A threshold, not a level: the job's stored log and a log file still get their INFO lines.
            properties.put("logging.threshold.console", "WARN");
            boolean logback = ClassUtils.isPresent("ch.qos.logback.classic.Logger", null);
            properties.put(
                    "logging.pattern.console", "%d{yyyy-MM-dd HH:mm:ss} %p %m%n" + (logback ? "%nopex" : "%ex{none}"));
        }
        return properties;
    }

    private boolean wantsLog() {
        return command.verbose()
                || arguments.properties().stream().anyMatch(property -> property.startsWith("--logging.level."));
    }
}
