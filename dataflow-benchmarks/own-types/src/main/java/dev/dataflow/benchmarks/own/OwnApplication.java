package dev.dataflow.benchmarks.own;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication(proxyBeanMethods = false)
public final class OwnApplication {
    private OwnApplication() {}

    public static void main(String[] args) {
        SpringApplication.run(OwnApplication.class, args);
    }
}
