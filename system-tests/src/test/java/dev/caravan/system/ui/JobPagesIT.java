package dev.caravan.system.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.system.real.Api;
import dev.caravan.system.real.Jobs;
import dev.caravan.system.real.RealCluster;
import dev.caravan.system.real.SharedCluster;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

@ExtendWith({SharedBrowser.class, SharedCluster.class})
class JobPagesIT {
    private static final String EDITOR = "textarea[aria-label='Job file']";
    private static final String JOB_FILE = """
        job "ui-typed" {
        group "app" {
        task "main" {
        driver = "raw_exec"
        config {
        command = "/bin/sleep"
        args = ["600"]
        }
        resources {
        cpu = 20
        memory = 16
        }
        }
        }
        }
        """;

    @Test
    void plansAndRunsAJobFromTheEditorThenScalesRevertsAndStopsIt(Browser browser, Api api) {
        browser.open(api, "/ui/jobs/run");
        browser.fill(EDITOR, "job {");
        browser.press("Plan");
        browser.awaitText("Failed to parse job");
        browser.fill(EDITOR, JOB_FILE);
        browser.awaitEnabled("Run", false);

        browser.press("Plan");
        browser.awaitText("1 to create", "Everything can be placed");
        assertThat(api.call("GET", "/v1/job/ui-typed", "").statusCode()).isEqualTo(404);
        browser.press("Run");
        browser.awaitText("1 running");
        RealCluster.eventually()
                .until(() -> api.get("/v1/job/ui-typed").path("Stable").asBoolean());

        browser.press("Scale");
        browser.fill("dialog input", "2" + Keys.ENTER);
        browser.awaitText("2 running");
        browser.press("Versions");
        browser.awaitText("Count: 1 → 2");
        browser.pressAndConfirm("Revert");
        browser.awaitText("Count: 2 → 1");

        browser.press("Stop");
        browser.press("Cancel");
        assertThat(api.get("/v1/job/ui-typed").path("Stop").asBoolean()).isFalse();
        browser.pressAndConfirm("Stop");
        browser.pressAndConfirm("Purge");
        browser.awaitText("has no job of this name now", "ui-typed.app[1]");
    }

    @Test
    void followsADeploymentAndPromotesItsCanary(Browser browser, Api api) {
        api.register(withCanary("exec sleep 600"));
        RealCluster.eventually()
                .until(() -> api.get("/v1/job/ui-canary").path("Stable").asBoolean());
        browser.open(api, "/ui/jobs/ui-canary@default");
        browser.awaitText("2 running");

        api.register(withCanary("exec sleep 601"));
        browser.awaitText("awaiting promotion");
        browser.press("Deployment of version 1");
        browser.awaitTextIn("h1", "Deployment");
        browser.press("Pause");
        browser.press("Resume");
        browser.awaitText("awaiting promotion");
        browser.pressAndConfirm("Promote");

        browser.awaitText("successful", "2 healthy");
        assertThat(api.get("/v1/job/ui-canary/deployment")
                        .at("/TaskGroups/app/Promoted")
                        .asBoolean())
                .isTrue();
        api.delete("/v1/job/ui-canary?purge=true");
    }

    @Test
    void showsMarkupAsTextAndFindsAJobByKeyboard(Browser browser, Api api) {
        String name = "<img src=x onerror=alert(1)>";
        String meta = "<script>alert(2)</script>";
        String fields =
                "\"Name\": \"%s\", \"Meta\": {\"note\": \"%s\"}, \"ParameterizedJob\": {\"MetaRequired\": [\"who\"]}, \"Type\""
                        .formatted(name, meta);
        String notes = """
            "UI": {"Description": "<b>Mails</b> people", "Links": [
              {"Label": "Runbook", "URL": "https://example.com/mail"}, {"Label": "Trap", "URL": "javascript:alert(3)"}]},
            """;
        api.register(Jobs.batch("ui-<b>#?%", 1, "true").replace("\"Type\"", notes + fields));
        browser.open(api, "/");
        browser.awaitText("Memory reserved");

        browser.type("g", "j");
        browser.find("main input[type=search]");
        browser.type("/", "<IMG");
        RealCluster.eventually()
                .until(
                        () -> browser.driver().getCurrentUrl(),
                        url -> String.valueOf(url).contains("IMG"));
        browser.awaitTextIn("tbody tr", name);
        RealCluster.eventually().untilAsserted(() -> {
            browser.click("main input[type=search]");
            browser.type(Keys.TAB, Keys.TAB, Keys.TAB);
            WebElement focused = browser.driver().switchTo().activeElement();
            assertThat(focused.getText()).isEqualTo("ui-<b>#?%");
            focused.sendKeys(Keys.ENTER);
        });
        browser.awaitText(name, meta, "<b>Mails</b> people", "Trap: javascript:alert(3)");
        assertThat(browser.find("main a[href='https://example.com/mail']").getText())
                .isEqualTo("Runbook");
        assertThat(browser.driver().findElements(By.cssSelector("main :is(img, script, b)")))
                .isEmpty();

        browser.press("Dispatch");
        browser.fill("dialog input", "<i>Ada</i>" + Keys.ENTER);
        browser.awaitText("<i>Ada</i>", "1 complete");
    }

    @Test
    void linksHistoryOnlyToWhatIsStillLive(Browser browser, Api api) {
        api.register(Jobs.batch("ui-past", 1, "true"));
        String id = api.awaitAllocations("ui-past", 1, "complete")
                .getFirst()
                .path("ID")
                .asString();
        browser.open(api, "/ui/allocations?search=" + id.toUpperCase(Locale.ROOT));
        browser.awaitTextIn("tbody", "ui-past.app[0]");
        browser.open(api, "/ui/allocations?search=UI-PAST&status=complete");
        browser.find("tbody a[title='%s']".formatted(id));

        api.delete("/v1/job/ui-past?purge=true");
        RealCluster.eventually().until(() -> {
            api.put("/v1/system/gc", "");
            return api.call("GET", "/v1/allocation/" + id, "").statusCode() == 404;
        });
        api.register(Jobs.service("ui-past", 1, "exec sleep 600"));
        String live = api.awaitAllocations("ui-past", 1, "running")
                .getFirst()
                .path("ID")
                .asString();
        browser.open(api, "/ui/jobs/ui-past@default/history");
        browser.find("tbody:has(a[title='%s']) span[title='%s']".formatted(live, id));
        api.delete("/v1/job/ui-past?purge=true");
    }

    @Test
    void saysWhatIsWaitingAndWhy(Browser browser, Api api) {
        api.put("/v1/namespace/ui-waiting", "{\"Name\": \"ui-waiting\"}");
        api.put(
                "/v1/jobs?namespace=ui-waiting",
                "{\"Job\": %s}".formatted(Jobs.batch("ui/huge", 3, "true").replace(": 16", ": 99000000")));

        browser.open(api, "/ui/?namespace=ui-waiting");
        browser.awaitTextIn(".trouble", "ui/huge", "3 to place", "out of memory");
        browser.click(".trouble");
        browser.awaitText("3 waiting", "No node can take another allocation", "and the group needs 99000000");

        // As `nomad ui` and `nomad job run` print them.
        browser.open(api, "/ui/jobs/ui/huge?namespace=ui-waiting");
        browser.awaitText("Why is this not running?");
        browser.open(api, "/ui/jobs/ui/huge@default");
        browser.press("Open the one in ui-waiting");
        browser.awaitText("Why is this not running?");
        api.delete("/v1/job/ui/huge?purge=true&namespace=ui-waiting");
        RealCluster.eventually().untilAsserted(() -> api.delete("/v1/namespace/ui-waiting"));
    }

    private static String withCanary(String script) {
        return Jobs.service("ui-canary", 2, script).replace("\"Update\": {", "\"Update\": {\"Canary\": 1, ");
    }
}
