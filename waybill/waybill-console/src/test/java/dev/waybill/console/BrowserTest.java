package dev.waybill.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.stack.Outboxed;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The console in headless Chromium, from the keyboard. Screenshots go to target/screenshots. */
class BrowserTest {
    private ChromeDriver browser;

    private static Optional<File> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }

    @BeforeEach
    void open() {
        org.junit.jupiter.api.Assumptions.assumeTrue(
                System.getenv("CI") != null
                        || (onPath("chromium").isPresent()
                                && onPath("chromedriver").isPresent()),
                "chromium and chromedriver are not on the PATH");
        ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium").orElseThrow());
        options.addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .build(),
                options);
    }

    @AfterEach
    void close() {
        if (browser != null) {
            browser.quit();
        }
    }

    private void awaitText(String selector, String text) {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(
                                browser.findElement(By.cssSelector(selector)).getText())
                        .contains(text));
    }

    /** Tabs to the control whose text starts so, and presses Enter. */
    private void press(String label) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .ignoreExceptions()
                .until(() -> {
                    type(Keys.TAB);
                    var focused = browser.switchTo().activeElement();
                    return !focused.getTagName().equals("body")
                            && focused.getText().startsWith(label);
                });
        type(Keys.ENTER);
    }

    private void type(CharSequence... keys) {
        new org.openqa.selenium.interactions.Actions(browser).sendKeys(keys).perform();
    }

    private void shoot(String name) throws IOException {
        for (String scheme : List.of("dark", "light")) {
            browser.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
            Files.write(
                    Files.createDirectories(Path.of("target/screenshots")).resolve(name + "-" + scheme + ".png"),
                    browser.getScreenshotAs(OutputType.BYTES));
        }
    }

    @Test
    void anOperatorSeesWhatIsStuckAndMendsIt() throws IOException {
        try (ConsoleApp app = new ConsoleApp("waybill.console.operator.password=act")) {
            app.outbox.kafka().create(app.outbox.topic(), 1, Map.of("max.message.bytes", "2000"));
            app.outbox.publish("too-large", Outboxed.noise(5000));
            String doomed = app.database.value(
                    "select waybill.publish('doomed', '<b id=injected>', 'Made', '{\"id\":\"<script id=injected>\"}')");
            browser.get(app.url.replace("//", "//operator:act@") + "/waybill");

            awaitText("[data-stage=kafka]", "Broken");
            awaitText("[data-stage=consumers]", "Broken");
            awaitText("main", "What to do");
            shoot("pipeline");

            press("Events");
            press(doomed);
            awaitText("dialog", "<script id=injected>");
            awaitText("dialog", "parked");
            shoot("event");
            assertThat(browser.findElements(By.id("injected"))).isEmpty();
            type(Keys.ESCAPE);

            press("Failed and parked");
            awaitText("main", "<img src=x id=injected>");
            shoot("stuck");
            assertThat(browser.findElements(By.id("injected"))).isEmpty();
            for (String action : List.of("Discard", "Skip")) {
                press(action);
                awaitText("dialog", action + "?");
                press(action);
            }
            press("Log");
            awaitText("main", "operator skip-parked");
            press("Set-up");
            awaitText("main", "topic-size");
            press("Pipeline");
            awaitText("h1", "OK: events flow");

            assertThat(app.outbox.missing()).isEmpty();
            assertThat(
                            browser.executeScript(
                                    "return performance.getEntriesByType('resource').filter(entry => new URL(entry.name).host !== location.host).length"))
                    .isEqualTo(0L);
        }
    }
}
