package dev.dataflow.dashboard.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.job.Figures;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedules;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * The dashboard as a servlet and a filter on the same path. It stands beside Spring MVC, not inside it, and adds no
 * security chain, so that it and the application leave each other alone.
 */
public final class Dashboard {

    /** After the filters that see to forwarded headers and observations, and well before Spring Security. */
    public static final int FILTER_ORDER = Ordered.HIGHEST_PRECEDENCE + 10;

    private static final String CSRF_FILTER = "org.springframework.security.web.csrf.CsrfFilter";

    private final DashboardAccess access;
    private final AccessTokens tokens;
    private final SingletonSupplier<Router> router;
    private final @Nullable Method skipCsrfCheck;

    /** What the dashboard shows and acts on. */
    public record Sources(Jobs jobs, Schedules schedules, List<Figures> figures) {}

    /** @param lateAfter how long a slot or a queued job may wait before it is shown as late */
    public Dashboard(DashboardAccess access, Supplier<Sources> sources, Duration lateAfter) {
        this.access = access;
        this.tokens = new AccessTokens(access, Clock.systemUTC());
        this.skipCsrfCheck = access.hasRoles() ? skipCsrfCheck() : null;
        this.router = SingletonSupplier.of(() -> new Router(routesOn(sources.get(), lateAfter)));
    }

    private List<HttpRoute> routesOn(Sources sources, Duration lateAfter) {
        return Stream.of(
                        new PageRoutes(access, tokens).routes(),
                        new OverviewRoutes(sources, lateAfter).routes(),
                        new JobRoutes(sources.jobs()).routes(),
                        new RejectionRoutes(sources.jobs()).routes(),
                        new ChangeRoutes(sources.jobs()).routes(),
                        new ScheduleRoutes(sources.schedules(), sources.jobs()).routes())
                .flatMap(List::stream)
                .toList();
    }

    /** Found by name, so that this module is built and tested without Spring Security. */
    private static @Nullable Method skipCsrfCheck() {
        ClassLoader loader = Dashboard.class.getClassLoader();
        if (!ClassUtils.isPresent(CSRF_FILTER, loader)) {
            throw new DataflowException("The dashboard is given a role, but the application has no Spring Security. Add"
                    + " org.springframework.boot:spring-boot-starter-security, or use dataflow.dashboard.token.");
        }
        return ClassUtils.getMethod(
                ClassUtils.resolveClassName(CSRF_FILTER, loader), "skipRequest", HttpServletRequest.class);
    }

    /** Answers the requests that have passed the application's filters, and so may have a user. */
    public Servlet servlet() {
        return new HttpServlet() {
            @Override
            protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
                router.obtain().serve(callOf(request, response));
            }
        };
    }

    /** Answers, ahead of the application's filters, the requests that need no user. */
    public Filter filter() {
        return (request, response, chain) -> {
            HttpExchange call = callOf((HttpServletRequest) request, (HttpServletResponse) response);
            // A preflight must not reach the application's CORS rules, which might grant it.
            boolean preflight = call.request().getMethod().equals("OPTIONS");
            if (skipCsrfCheck == null || preflight || call.caller().right() != AccessRight.NONE) {
                router.obtain().serve(call);
            } else {
                // RequestSender.refuseCrossSite does that job here, in one way whatever the application's setup.
                ReflectionUtils.invokeMethod(skipCsrfCheck, null, request);
                chain.doFilter(request, response);
            }
        };
    }

    private HttpExchange callOf(HttpServletRequest request, HttpServletResponse response) {
        return new HttpExchange(request, response, RequestSender.of(request, tokens, access));
    }

    public List<HttpRoute> routes() {
        return router.obtain().routes();
    }
}
