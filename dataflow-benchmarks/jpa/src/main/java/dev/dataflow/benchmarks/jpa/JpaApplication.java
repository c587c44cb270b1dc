package dev.dataflow.benchmarks.jpa;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication(proxyBeanMethods = false)
public final class JpaApplication {
    private JpaApplication() {}

    public static void main(String[] args) {
        SpringApplication.run(JpaApplication.class, args);
    }
}
