package dev.dataflow.dashboard.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.dashboard.internal.Dashboard;
import dev.dataflow.job.Figures;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedules;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Wires the dashboard, if it is asked for. */
@AutoConfiguration
@ConditionalOnBooleanProperty("dataflow.dashboard.enabled")
public final class DataflowDashboardAutoConfiguration {

    @Bean
    @ConditionalOnMissingClass("jakarta.servlet.Servlet")
    SmartInitializingSingleton dataflowDashboardWithoutServer(Environment environment) {
        return () -> {
            if (!environment.containsProperty("dataflow.command")) {
                throw new DataflowException("The dashboard is enabled, but the application has no servlet container."
                        + " Add org.springframework.boot:spring-boot-starter-webmvc"
                        + " (on Spring Boot 3.5, spring-boot-starter-web).");
            }
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @EnableConfigurationProperties(DataflowDashboardProperties.class)
    static final class Served {

        /** The container asks for its servlets before the application's other beans may be made, so these wait. */
        @Bean
        @ConditionalOnMissingBean
        Dashboard dataflowDashboard(
                DataflowDashboardProperties properties,
                Environment environment,
                ObjectProvider<Jobs> jobs,
                ObjectProvider<Schedules> schedules,
                ObjectProvider<Figures> figures) {
            return new Dashboard(
                    properties.access(),
                    () -> new Dashboard.Sources(
                            jobs.getObject(),
                            schedules.getObject(),
                            figures.orderedStream().toList()),
                    Binder.get(environment)
                            .bind("dataflow.alerts.overdue-after", Duration.class)
                            .orElse(Duration.ofMinutes(15)));
        }

        @Bean
        @ConditionalOnMissingBean(name = "dataflowDashboardServlet")
        ServletRegistrationBean<Servlet> dataflowDashboardServlet(
                Dashboard dashboard, DataflowDashboardProperties properties) {
            return new ServletRegistrationBean<>(dashboard.servlet(), properties.urlPattern());
        }

        @Bean
        @ConditionalOnMissingBean(name = "dataflowDashboardFilter")
        FilterRegistrationBean<Filter> dataflowDashboardFilter(
                Dashboard dashboard, DataflowDashboardProperties properties) {
            FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(dashboard.filter());
            registration.addUrlPatterns(properties.urlPattern());
            registration.setOrder(Dashboard.FILTER_ORDER);
            return registration;
        }
    }
}
