package dev.dataflow.launch.internal;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.Commands;
import dev.dataflow.cli.internal.Invocation;
import dev.dataflow.cli.internal.render.CommandTerminal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringApplicationRunListener;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.event.ApplicationStartingEvent;
import org.springframework.boot.context.event.SpringApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.io.support.SpringFactoriesLoader;

/**
 * Steps into {@code SpringApplication.run} when the first argument is a command, runs that once the context is up, and
 * exits before the application's runners. Otherwise it does nothing.
 */
public final class CommandListener implements SpringApplicationRunListener, Ordered {
    private static final Duration TIME_TO_PRINT = Duration.ofSeconds(1);

    private final SpringApplication application;
    private final ApplicationArgs arguments;
    private @Nullable CompletableFuture<Invocation> parsing;
    private Invocation.@Nullable Ready command;

    CommandListener(SpringApplication application, String[] args) {
        this.application = application;
        this.arguments = ApplicationArgs.of(args);
        application.addListeners(new EarlyEvents());
    }

    @Override
    public int getOrder() {
        // Before the listener that publishes the start-up events.
        return HIGHEST_PRECEDENCE;
    }

    /** Picocli takes a tenth of a second to start, in which Spring can make its environment. */
    private void startParsing() {
        if (arguments.words().isEmpty()) {
            return;
        }
        Commands commands = commands(application.getClassLoader());
        if (commands.claims(arguments.words().get(0))) {
            CommandTerminal terminal = CommandTerminal.ofProcess();
            LogStream.takeOverStandardStreams(terminal.capabilities().redraws());
            parsing = CompletableFuture.supplyAsync(
                    () -> commands.parse(arguments.words(), terminal),
                    task -> new Thread(task, "dataflow-arguments").start());
        }
    }

    /** Exits if the arguments have been answered, by help or by a complaint. Null if they name no command. */
    private Invocation.@Nullable Ready awaitCommand() {
        Invocation invocation = parsing == null ? null : parsing.join();
        if (invocation instanceof Invocation.Answered answered) {
            exit(answered.exitCode());
        }
        return (Invocation.Ready) invocation;
    }

    @Override
    public void contextPrepared(ConfigurableApplicationContext context) {
        if (command != null) {
            IdleApplication.keepIdle(context);
            // Any other command may well run no job.
            if (List.of("execute", "job:replay", "job:approve", "job:undo").contains(command.name())) {
                EngineWarmUp.start(application.getClassLoader());
            }
        }
    }

    @Override
    public void started(ConfigurableApplicationContext context, @Nullable Duration timeTaken) {
        if (command == null) {
            return;
        }
        CountDownLatch printed = new CountDownLatch(1);
        // On SIGTERM, closing the context hands the job back. The JVM then waits here for the command to say so.
        SpringApplication.getShutdownHandlers().add(() -> awaitBriefly(printed));
        ExitCode code = command.run(ApplicationBeans.of(context));
        printed.countDown();
        exit(code);
    }

    @Override
    public void failed(@Nullable ConfigurableApplicationContext context, Throwable exception) {
        if (command != null) {
            exit(command.report(exception));
        }
    }

    public static Commands commands(ClassLoader loader) {
        return new Commands(SpringFactoriesLoader.loadFactories(CliCommand.class, loader));
    }

    private static void awaitBriefly(CountDownLatch latch) {
        try {
            latch.await(TIME_TO_PRINT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Spring's shutdown hook closes the context. */
    private static void exit(ExitCode code) {
        System.exit(code.value());
    }

    /**
     * Stands in for {@code starting} and {@code environmentPrepared}. A parameter of theirs has another package in Spring
     * Boot 3.5, which would therefore never call them.
     */
    private final class EarlyEvents implements ApplicationListener<SpringApplicationEvent>, Ordered {

        @Override
        public int getOrder() {
            // Before logging is set up and the configuration files are read.
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void onApplicationEvent(SpringApplicationEvent event) {
            if (event instanceof ApplicationStartingEvent) {
                BootVersionCheck.check(SpringBootVersion.getVersion(), application.getClassLoader());
                startParsing();
            } else if (event instanceof ApplicationEnvironmentPreparedEvent prepared) {
                command = awaitCommand();
                if (command != null) {
                    new CommandProperties(command, arguments).applyTo(prepared.getEnvironment());
                }
            }
        }
    }
}
