package dev.dataflow.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrowserTest {

    private static Chromium chromium;
    private static Site site;

    private final List<String> faults = new ArrayList<>();
    private Page page;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        chromium = new Chromium();
        site = new Site(TestDatabase.Kind.SQLITE, "dataflow.dashboard.role=OPERATOR", "dataflow.worker.enabled=true");
        PlaywrightAssertions.setDefaultAssertionTimeout(60_000);
    }

    @AfterAll
    static void stop() throws IOException {
        if (site != null) {
            site.close();
        }
        if (chromium != null) {
            chromium.close();
        }
    }

    @BeforeEach
    void openPage() {
        page = chromium.browser.newPage();
        page.onDialog(Dialog::accept);
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(site.root) || request.url().contains(Site.TOKEN)) {
                faults.add(request.url());
            }
        });
    }

    @AfterEach
    void nothingWentWrong() {
        page.close();
        assertThat(faults).isEmpty();
    }

    @Test
    void aFailedJobIsFollowedToItsRejectionAndReplayed() throws IOException {
        Schedules schedules = site.bean(Schedules.class);
        String row = "2,\"" + Shop.MARKUP.replace("\"", "\"\"") + "\"";
        Schedule nightly = schedules.add(ScheduleRequest.of("orders", "1d")
                .withLabel("Nightly " + Shop.MARKUP)
                .withOptions(Site.options(folder, true, "1,10", row))
                .withEnabled(false));
        long failed = schedules.runNow(nightly.id());

        signIn("/", Site.TOKEN);
        assertThat(page.locator("h1")).hasText("1 job failed");
        Locator concern = section("Needs attention").getByRole(AriaRole.LINK);
        assertThat(concern).hasText("Nightly " + Shop.MARKUP);
        assertNoMarkup();
        concern.click();

        assertThat(page.locator("h1")).containsText("#" + failed + " Failed");
        assertThat(section("Rejections").locator(".item")).containsText("amount: " + Shop.MARKUP);
        assertThat(page.getByLabel("Notices")).containsText("Passed over " + Shop.MARKUP);
        assertThat(section("Log")).containsText("Reading " + Shop.MARKUP);
        assertNoMarkup();

        Path export = page.waitForDownload(() -> page.getByText("Download CSV").click())
                .path();
        Path corrected = Files.writeString(
                folder.resolve("corrected.csv"), Files.readString(export).replace(row, "2,20"));
        page.waitForFileChooser(() -> button("Replay a corrected CSV…").click()).setFiles(corrected);

        assertThat(page.locator("h1")).containsText("Completed");
        assertThat(section("Details")).containsText("job " + failed);
        assertThat(site.database.value("SELECT amount FROM orders WHERE id = 2"))
                .isEqualTo("20");
        schedules.remove(nightly.id());
    }

    @Test
    void aJobIsRunFromItsFormByKeyboardAndItsRejectionReplayed() throws IOException {
        site.database.execute("INSERT INTO orders VALUES (12, 0)");
        Path file = Files.writeString(folder.resolve("orders.csv"), "id,amount\n11,1\n12,2\n");

        signIn("/#/run", Site.TOKEN);
        page.locator("#type").selectOption("orders");
        page.getByLabel("from").fill(" ");
        page.keyboard().press("Enter");
        assertThat(page.getByRole(AriaRole.STATUS)).containsText("'from'");
        page.getByLabel("from").fill(file.toString());
        page.keyboard().press("Enter");
        assertThat(page.locator("h1")).containsText("Rows rejected");
        assertThat(section("Dataflow").locator(".stage").last()).containsText("2 rows · 1 rejected");

        site.database.execute("DELETE FROM orders WHERE id = 12");
        button("Replay").press("Enter");
        assertThat(page.locator("h1")).containsText("Completed");
        assertThat(site.database.value("SELECT amount FROM orders WHERE id = 12"))
                .isEqualTo("2");
    }

    @Test
    void aUserOfTheApplicationRunsAScheduleWatchesItAndCancelsIt() {
        Schedules schedules = site.bean(Schedules.class);
        long id = schedules
                .add(ScheduleRequest.of("endless", "1d").withFirstRun(Instant.parse("2999-01-01T00:00:00Z")))
                .id();
        page.navigate(site.root + "/own");
        page.getByLabel("Username").fill("operator");
        page.getByLabel("Password").fill("password");
        page.keyboard().press("Enter");
        page.waitForURL(url -> url.contains("/own"));

        page.navigate(site.root + "/dataflow#/schedules");
        button("Pause").click();
        assertThat(page.locator("main")).containsText("Paused");
        button("Resume").click();
        assertThat(button("Pause")).isVisible();
        button("Run now").click();

        assertThat(page.locator("h1")).containsText("Running");
        button("Cancel").focus();
        assertThat(page.locator(".running")).containsText("a second");
        assertThat(button("Cancel")).isFocused();
        page.keyboard().press("Enter");
        assertThat(page.locator("h1")).containsText("Cancelled");
        schedules.remove(id);
    }

    @Test
    void aReaderOnAPhoneSeesEveryPageAndNoAction() throws IOException {
        long id = site.importOrders(folder, "21,1").id();
        page.setViewportSize(360, 700);
        signIn("/", "wrong");
        assertThat(page.getByRole(AriaRole.ALERT)).hasText("That is not the token.");
        signIn("/", Site.READ_TOKEN);
        assertThat(section("Parcels")).containsText("1,234");

        Map.of("", "Overview", "schedules", "Schedules", "jobs", "Jobs", "jobs/" + id, "Job " + id)
                .forEach((path, title) -> {
                    page.navigate(site.root + "/dataflow/#/" + path);
                    assertThat(page).hasTitle(title + " · Dataflow");
                    assertThat(page.locator("main button, main .button")).hasCount(0);
                    assertThat(page.evaluate("document.documentElement.scrollWidth"))
                            .isEqualTo(360);
                });

        button("Sign out").click();
        assertThat(button("Sign in")).isVisible();
    }

    @Test
    void aHeldJobShowsWhatItWouldChangeAndIsApprovedAndUndone() {
        long id = site.relabel(Shop.MARKUP);
        signIn("/", Site.TOKEN);
        assertThat(page.locator("h1")).containsText("1 job held");
        section("Needs attention")
                .getByText("labels", new Locator.GetByTextOptions().setExact(true))
                .click();
        assertThat(page.locator("h1")).containsText("#" + id + " Held");
        assertThat(page.locator(".totals")).containsText("Written0Would be new0Would be changed1");
        assertThat(section("Would change")).containsText("label: plain → " + Shop.MARKUP);
        assertNoMarkup();

        button("Approve").click();
        assertThat(page.locator("h1")).containsText("Completed");
        assertThat(site.database.value("SELECT label FROM labels")).isEqualTo(Shop.MARKUP);
        button("Undo").click();
        assertThat(section("Changes")).containsText("→ plain");
        assertThat(page.locator("h1")).containsText("Undo of job " + id);
    }

    @Test
    void aJobShowsItsNewChangedAndUnchangedRows() throws IOException {
        long id = site.importOrders(folder, "31,1").id();
        site.database.execute(
                "UPDATE dataflow_job SET rows_inserted = 1200, rows_updated = 2, rows_unchanged = 0, rows_removed = 0 WHERE id = "
                        + id);

        signIn("/#/jobs/" + id, Site.READ_TOKEN);

        assertThat(page.locator(".totals")).containsText("New1,200Changed2Unchanged0Removed0Filtered");
    }

    @Test
    void aJobWhoseWorkerIsGoneIsNotCalledWell() {
        long id = site.bean(Jobs.class).add(JobRequest.of("endless").withAt(Instant.parse("2999-01-01T00:00:00Z")));
        // Its lease is made to last, or this site's worker would take it over.
        site.database.execute(
                "UPDATE dataflow_job SET status = 'RUNNING', attempt = 1, worker = 'lost', started_at = 1,"
                        + " heartbeat_at = 1, lease_until = 99999999999999 WHERE id = " + id);

        signIn("/", Site.TOKEN);
        assertThat(section("Needs attention")).containsText("Its worker, lost, is gone");
        assertThat(page.locator(".verdict")).containsText("No job is running");
        page.navigate(site.root + "/dataflow/#/jobs/" + id);
        assertThat(page.locator("h1")).containsText("Stalled");
        assertThat(page.locator("progress")).hasCount(0);
        site.database.execute("DELETE FROM dataflow_job WHERE id = " + id);
    }

    private void signIn(String address, String token) {
        String policy = page.navigate(site.root + "/dataflow" + address).headerValue("Content-Security-Policy");
        assertThat(policy).startsWith("default-src 'none'; script-src 'self';").doesNotContain("unsafe");
        page.getByLabel("Token").fill(token);
        page.keyboard().press("Enter");
    }

    private void assertNoMarkup() {
        assertThat(page.locator("main img, main b")).hasCount(0);
        assertThat(page.title()).endsWith("Dataflow");
    }

    private Locator section(String title) {
        return page.getByRole(AriaRole.REGION, new Page.GetByRoleOptions().setName(title));
    }

    private Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }
}
