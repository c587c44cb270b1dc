package dev.dataflow.examples;

import dev.dataflow.launch.CommandLauncher;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An ordinary Spring Boot application; the starter gives it its commands. */
@SpringBootApplication(proxyBeanMethods = false)
public final class ExampleApplication {

    private ExampleApplication() {}

    public static void main(String[] args) {
        SpringApplication.run(ExampleApplication.class, CommandLauncher.commandsOnly(args));
    }
}
