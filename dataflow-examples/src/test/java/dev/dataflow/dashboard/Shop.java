package dev.dataflow.dashboard;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Row;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Figures;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.cors.CorsConfiguration;

/** An application with Spring MVC, Spring Security, and ways of its own with JSON, errors and CORS. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({
    Shop.Orders.class,
    Shop.Labels.class,
    Shop.Endless.class,
    Shop.Ranges.class,
    Shop.Queues.class,
    Shop.Pages.class,
    Shop.Errors.class
})
class Shop {

    static final String MARKUP = "<img src=x onerror=\"document.title='hacked'\"><b>bold</b>";

    @Bean
    InMemoryUserDetailsManager users() {
        return new InMemoryUserDetailsManager(Stream.of("OPERATOR", "VIEWER", "CUSTOMER")
                .map(role -> User.withUsername(role.toLowerCase(Locale.ROOT))
                        .password("{noop}password")
                        .roles(role)
                        .build())
                .toList());
    }

    /** Without it, Spring Boot's default chain guards the application. */
    @Bean
    @ConditionalOnProperty("dataflow.dashboard.role")
    SecurityFilterChain chain(HttpSecurity http) {
        CorsConfiguration anyone = new CorsConfiguration();
        anyone.addAllowedOriginPattern("*");
        anyone.addAllowedHeader("*");
        anyone.addAllowedMethod("*");
        anyone.setAllowCredentials(true);
        return http.authorizeHttpRequests(requests -> requests.requestMatchers("/own")
                        .authenticated()
                        .anyRequest()
                        .permitAll())
                .cors(cors -> cors.configurationSource(request -> anyone))
                .httpBasic(Customizer.withDefaults())
                .formLogin(Customizer.withDefaults())
                .build();
    }

    static class Orders implements DataflowType<Orders.Options> {
        record Options(Path from, @Default("false") boolean strict) {}

        final AtomicBoolean closed = new AtomicBoolean();
        private final DataSource shop;

        Orders(DataSource shop) {
            this.shop = shop;
        }

        @Override
        public String name() {
            return "orders";
        }

        @Override
        public Dataflow build(Options options, JobContext job) {
            if (closed.get()) {
                throw new DataflowException("The warehouse is closed.");
            }
            LoggerFactory.getLogger(Orders.class).info("Reading {}", MARKUP);
            job.notice("title", "Passed over " + MARKUP);
            DataflowBuilder<Row> rows = DataflowBuilder.from(Csv.read(options.from()));
            return (options.strict() ? rows.maxRejections(0) : rows)
                    .writer(Jdbc.insert(shop, "orders"))
                    .build();
        }
    }

    /** Makes its text the only row of the table {@code labels}, and is held if that changes a row. */
    static class Labels implements DataflowType<Labels.Wording> {
        record Wording(String text) {}

        @Override
        public Dataflow build(Wording options, JobContext job) {
            return DataflowBuilder.from(List.of(Map.of("id", 1, "label", options.text())))
                    .writer(Jdbc.sync(job.dataSource(), "labels", "id").holdingIf(Guard.changesRows(0)))
                    .build();
        }
    }

    static class Endless implements DataflowType<Endless.None> {
        record None() {}

        @Override
        public String name() {
            return "endless";
        }

        @Override
        public Dataflow build(None options, JobContext job) {
            return DataflowBuilder.from(Stream.iterate(0L, n -> n + 1))
                    .writer((Long n) -> LockSupport.parkNanos(100_000))
                    .build();
        }
    }

    /** Copies a table in two partitions. */
    static class Ranges implements DataflowType<DataflowType.NoOptions> {
        @Override
        public List<Partition> partitions(NoOptions options, JobContext job) throws SQLException {
            return Jdbc.read(job.dataSource(), "source").partitions("id", 2);
        }

        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(Jdbc.read(job.dataSource(), "source").partitionOf(job))
                    .writer(Jdbc.insert(job.dataSource(), "evens"))
                    .build();
        }
    }

    static class Queues implements Figures {
        final AtomicBoolean down = new AtomicBoolean();

        @Override
        public String name() {
            return "post";
        }

        @Override
        public String label() {
            return "Parcels";
        }

        @Override
        public String subject() {
            return "carrier";
        }

        @Override
        public List<Measure> measures() {
            return List.of(new Measure("waiting", "Waiting", Unit.COUNT, false));
        }

        @Override
        public List<Line> read() {
            if (down.get()) {
                throw new IllegalStateException("The carrier is down.");
            }
            return List.of(new Line("road", List.of(1_234L)));
        }
    }

    @RestController
    static class Pages {
        record Greeting(String firstName) {}

        @GetMapping("/own")
        Greeting greet() {
            return new Greeting("shop");
        }

        @PostMapping("/own")
        void change() {}
    }

    @RestControllerAdvice
    static class Errors {
        @ExceptionHandler
        ResponseEntity<String> any(Exception e) {
            return ResponseEntity.status(418).body("the shop's own error page");
        }
    }
}
