package dev.dataflow.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.dashboard.autoconfigure.DataflowDashboardAutoConfiguration;
import dev.dataflow.dashboard.internal.AccessRight;
import dev.dataflow.dashboard.internal.AccessTokens;
import dev.dataflow.dashboard.internal.Dashboard;
import dev.dataflow.dashboard.internal.DashboardAccess;
import dev.dataflow.dashboard.internal.HttpRoute;
import dev.dataflow.testing.TestDatabase;
import jakarta.servlet.Filter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.web.servlet.FilterRegistrationBean;

class AccessTest {

    private static final List<String> OPEN = List.of("", "/style.css", "/icon.svg", "/sign-in.js");
    private static final String JOB = "{\"type\": \"endless\"}";

    private static Site site;

    @BeforeAll
    static void start() {
        site = new Site(
                TestDatabase.Kind.SQLITE,
                "dataflow.dashboard.role=OPERATOR",
                "dataflow.dashboard.read-role=ROLE_VIEWER");
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    @Test
    void everyRouteRefusesACallerWithNoRights() {
        List<HttpRoute> guarded = site.bean(Dashboard.class).routes().stream()
                .filter(route -> !OPEN.contains(route.path()))
                .toList();
        assertThat(guarded).hasSizeGreaterThan(30).allSatisfy(route -> {
            assertThat(statusOf(route, "X-Requested-With", "test")).isEqualTo(401);
            assertThat(statusOf(route, "Authorization", "Bearer " + Site.TOKEN + "x"))
                    .isEqualTo(401);
            assertThat(statusOf(route, "Authorization", "Bearer ")).isEqualTo(401);
            assertThat(statusOf(route, "Cookie", "dataflow-dashboard=99999999999.x"))
                    .isEqualTo(401);
            assertThat(statusOf(route, user("customer"))).isIn(401, 403);
        });
        assertThat(site.send("GET", "/dataflow/api/jobs?token=" + Site.TOKEN, "")
                        .status())
                .isEqualTo(401);
    }

    @Test
    void aReaderReadsButCannotAct() {
        String[] cookie = {"Cookie", signIn(Site.READER), "X-Requested-With", "test"};
        for (String[] reader : List.of(Site.READER, user("viewer"), cookie)) {
            assertThat(site.send("GET", "/dataflow/api/caller", "", reader).text(200))
                    .contains("\"mayAct\":false");
            assertThat(site.bean(Dashboard.class).routes())
                    .filteredOn(route ->
                            route.path().startsWith("/api/") && !route.method().equals("GET"))
                    .isNotEmpty()
                    .allSatisfy(route -> assertThat(statusOf(route, reader)).isEqualTo(403));
        }
    }

    @Test
    void anActionByCookieOrUserMustComeFromTheDashboard() {
        for (String[] who : List.of(user("operator"), new String[] {"Cookie", signIn(Site.ACTOR)})) {
            assertThat(add(who[0], who[1]).error(403)).contains("X-Requested-With");
            for (String other : List.of("cross-site", "same-site")) {
                assertThat(add(who[0], who[1], "X-Requested-With", "test", "Sec-Fetch-Site", other)
                                .error(403))
                        .contains("another site");
                assertThat(site.send("GET", "/dataflow/api/jobs", "", who[0], who[1], "Sec-Fetch-Site", other)
                                .error(403))
                        .contains("another site");
            }
            add(who[0], who[1], "X-Requested-With", "test", "Sec-Fetch-Site", "same-origin")
                    .text(202);
        }
    }

    @Test
    void theApplicationsCorsRulesGrantNoPreflight() {
        String[] preflight = {"Origin", "http://elsewhere.invalid", "Access-Control-Request-Method", "POST"};
        assertThat(site.send("OPTIONS", "/own", "", preflight).header("Access-Control-Allow-Origin"))
                .isNotNull();
        assertThat(site.send("OPTIONS", "/dataflow/api/jobs", "", preflight).header("Access-Control-Allow-Origin"))
                .isNull();
    }

    @Test
    void theApplicationKeepsItsOwnJsonAndCsrfCheck() {
        assertThat(site.send("GET", "/own", "", user("customer")).text(200)).isEqualTo("{\"first_name\":\"shop\"}");
        assertThat(site.send("POST", "/own", "", user("operator")).status()).isIn(401, 403);
        assertThat(site.send("GET", "/dataflow/api/jobs/0", "", user("viewer")).error(404))
                .contains("no job");
    }

    @Test
    void aCookieHoldsNoTokenAndEndsWithTimeOrTheToken() {
        assertThat(site.send("POST", "/dataflow/session", "", Site.ACTOR).header("Set-Cookie"))
                .contains("HttpOnly", "SameSite=Lax")
                .doesNotContain(Site.TOKEN);

        DashboardAccess access = new DashboardAccess(Site.TOKEN, "", "", "");
        Clock now = Clock.systemUTC();
        String pass = new AccessTokens(access, now).passFor(AccessRight.ACT);
        assertThat(new AccessTokens(access, now).rightOfPass(pass)).isEqualTo(AccessRight.ACT);
        assertThat(new AccessTokens(access, now).rightOfPass("9" + pass)).isEqualTo(AccessRight.NONE);
        assertThat(new AccessTokens(access, Clock.offset(now, AccessTokens.COOKIE_LIFE)).rightOfPass(pass))
                .isEqualTo(AccessRight.NONE);
        assertThat(new AccessTokens(new DashboardAccess(Site.READ_TOKEN, "", "", ""), now).rightOfPass(pass))
                .isEqualTo(AccessRight.NONE);
    }

    @Test
    void settingsThatGuardNothingStopTheStart() {
        assertThatThrownBy(() -> new DashboardAccess(" ", "", "", "")).hasMessageContaining("nobody could get in");
        assertThatThrownBy(() -> new DashboardAccess("${DASHBOARD_TOKEN}", "", "", ""))
                .hasMessageContaining("placeholder");
        assertThatThrownBy(() -> new DashboardAccess(Site.TOKEN, Site.TOKEN, "", ""))
                .hasMessageContaining("readers could act")
                .hasMessageNotContaining(Site.TOKEN);
        assertThat(new DashboardAccess(Site.TOKEN, "", "", "").toString()).doesNotContain(Site.TOKEN);
    }

    @Test
    void theApplicationsOwnRegistrationWins() {
        FilterRegistrationBean<Filter> own = new FilterRegistrationBean<>((request, response, chain) -> {});
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(DataflowDashboardAutoConfiguration.class))
                .withPropertyValues("dataflow.dashboard.enabled=true", "dataflow.dashboard.token=" + Site.TOKEN)
                .withBean("dataflowDashboardFilter", FilterRegistrationBean.class, () -> own)
                .run(context -> assertThat(context)
                        .getBean(FilterRegistrationBean.class)
                        .isSameAs(own));
    }

    @Test
    void itIsOffUnlessAskedForAndNamesWhatItLacks() {
        WebApplicationContextRunner web =
                new WebApplicationContextRunner().withUserConfiguration(DataflowDashboardAutoConfiguration.class);
        web.run(context -> assertThat(context).doesNotHaveBean(Dashboard.class));
        web.withPropertyValues("dataflow.dashboard.enabled=true")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("nobody could get in"));
        new ApplicationContextRunner()
                .withClassLoader(new FilteredClassLoader("jakarta.servlet"))
                .withUserConfiguration(DataflowDashboardAutoConfiguration.class)
                .withPropertyValues("dataflow.dashboard.enabled=true")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("spring-boot-starter-webmvc"));
    }

    private static int statusOf(HttpRoute route, String... headers) {
        return site.send(route.method(), "/dataflow" + route.path().replace("{id}", "1"), "", headers)
                .status();
    }

    private static Site.Answer add(String... headers) {
        return site.send("POST", "/dataflow/api/jobs", JOB, headers);
    }

    private static String signIn(String[] bearer) {
        return site.send("POST", "/dataflow/session", "", bearer)
                .header("Set-Cookie")
                .replaceFirst(";.*", "");
    }

    private static String[] user(String name) {
        byte[] credentials = (name + ":password").getBytes(StandardCharsets.UTF_8);
        return new String[] {
            "Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials), "X-Requested-With", "test"
        };
    }
}
