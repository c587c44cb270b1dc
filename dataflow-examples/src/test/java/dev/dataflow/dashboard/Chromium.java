package dev.dataflow.dashboard;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import dev.dataflow.testing.Servers;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine's own Chromium, driven by Playwright, which downloads no browser. */
final class Chromium implements AutoCloseable {

    final Browser browser;
    private final Playwright playwright;

    Chromium() {
        Path executable = Path.of(executable());
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(executable)
                        .setArgs(List.of(
                                "--disable-gpu",
                                "--disable-quic",
                                "--no-first-run",
                                "--disable-background-networking",
                                "--disable-component-update",
                                "--disable-sync",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
    }

    private static String executable() {
        return Optional.ofNullable(System.getenv("DATAFLOW_TEST_CHROMIUM"))
                .or(() -> Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                        .map(folder -> Path.of(folder, "chromium"))
                        .filter(Files::isExecutable)
                        .map(Path::toString)
                        .findFirst())
                .orElseGet(() -> Servers.unavailable(
                        "To run the browser tests, put chromium on the PATH or set DATAFLOW_TEST_CHROMIUM to it."));
    }

    @Override
    public void close() {
        playwright.close();
    }
}
