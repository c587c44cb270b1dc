package dev.dataflow.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** An application that starts every kind of work of its own, and says so. It also adds a command. */
@EnableScheduling
class BusyApplication {

    public static void main(String[] args) {
        SpringApplication.run(BusyApplication.class, args).close();
    }

    @Command(name = "shop:greet", description = "Greet.", footer = "  shop:greet --limit 2")
    public static final class GreetCommand extends CliCommand {
        @Option(names = "--limit")
        private int limit;

        @Override
        protected ExitCode run(Session session) {
            Greeter greeter = session.bean(Greeter.class);
            session.show(greeter.greet(), terminal -> terminal.print("Grüße × " + limit));
            return ExitCode.REJECTIONS;
        }
    }

    record Upload(Service storage) implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            throw new UnsupportedOperationException();
        }
    }

    record Greeter(
            Environment environment,
            Service client,
            ObjectProvider<Upload> upload,
            ObjectProvider<ScheduledTaskHolder> schedulers) {
        String greet() {
            assertThat(upload.getObject().storage().isRunning()).isTrue();
            System.out.println("printed \u001b[2J\u009b é");
            LoggerFactory.getLogger(Greeter.class).info("chatter");
            LoggerFactory.getLogger(Greeter.class).warn("warned é", new IllegalStateException());
            return environment.resolvePlaceholders(
                            "é ${dataflow.command} ${dataflow.connection} ${a.b} ${limit:unset} ")
                    + schedulers.stream().count();
        }
    }

    static final class Service implements SmartLifecycle {
        private final String name;
        private volatile boolean running;

        Service(String name) {
            this.name = name;
        }

        @Override
        public void start() {
            running = true;
            System.out.println(name + " started");
        }

        @Override
        public void stop() {
            running = false;
            System.out.println(name + " stopped");
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }

    @Bean
    Greeter greeter(
            Environment environment,
            Service client,
            ObjectProvider<Upload> upload,
            ObjectProvider<ScheduledTaskHolder> schedulers) {
        return new Greeter(environment, client, upload, schedulers);
    }

    @Bean
    Upload upload(Service storage) {
        return new Upload(storage);
    }

    @Bean
    Service storage() {
        return new Service("storage");
    }

    @Bean
    Service client() {
        return new Service("client");
    }

    @Bean
    Service consumer() {
        return new Service("busy: consumer");
    }

    @Bean
    ApplicationRunner runner() {
        return args -> System.out.println("busy: runner " + args.getNonOptionArgs());
    }

    @Scheduled(fixedRate = 1_000)
    void tick() {
        System.out.println("busy: scheduled");
    }

    @EventListener({ContextRefreshedEvent.class, ApplicationReadyEvent.class})
    void onStart() {
        System.out.println("busy: listener");
    }
}
