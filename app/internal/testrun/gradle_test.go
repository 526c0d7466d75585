package testrun

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

const pricesFile = "core/src/main/java/core/Prices.java"

var gradleProjects = map[string]string{
	".gitignore":      "build\n.gradle\n",
	"settings.gradle": "include 'core', 'app'\n",
	"core/build.gradle": `plugins { id 'java-library' }
repositories { mavenCentral() }
dependencies { testImplementation 'junit:junit:4.13.2' }`,
	"app/build.gradle": `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
    implementation project(':core')
    testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test {
    useJUnitPlatform { excludeTags 'slow' }
    systemProperty 'from.build', 'a b'
    environment 'FROM_BUILD', 'c'
}`,
	pricesFile: `package core;
public class Prices {
    public static int net(int gross, int discount) {
        return gross + discount;
    }
    public static String label(int price) {
        return new StringBuilder(price > 0 ? "paid" : "free").toString();
    }
}`,
	"core/src/test/java/core/PricesTest.java": `package core;
public class PricesTest {
    @org.junit.Test public void labels() { org.junit.Assert.assertEquals("paid", Prices.label(1)); }
}`,
	"app/src/test/resources/data.txt": "",
	"app/src/test/java/app/Checks.java": `package app;
import org.junit.jupiter.api.*;
class Checks {
    @Test void discounts() { Assertions.assertEquals(7, core.Prices.net(10, 3)); }
    @Test @Tag("slow") void excluded() { Assertions.fail(); }
    @Test void unselected() { }
    @Test void hasItsSettings() {
        Assertions.assertEquals("a b, c", System.getProperty("from.build") + ", " + System.getenv("FROM_BUILD"));
        Assertions.assertNotNull(getClass().getResource("/data.txt"));
        Assertions.assertTrue(new java.io.File("src/test/resources/data.txt").exists());
    }
}`,
}

// fetchForGradle has Gradle download what a project needs, as its user would have, unless an earlier run has.
func fetchForGradle(t *testing.T, files map[string]string) {
	t.Helper()
	needToolchains(t)
	stamp := filepath.Join(must(os.UserHomeDir()), ".gradle", "caches", "modules-2", "bugmap-tests")
	wanted := files["core/build.gradle"] + files["app/build.gradle"]
	if fetched, _ := os.ReadFile(stamp); string(fetched) == wanted {
		return
	}
	fetch := exec.Command("gradle", "--no-daemon", "--continue", "test")
	fetch.Dir = newProject(t, files)
	if output, _ := fetch.CombinedOutput(); !strings.Contains(string(output), "3 tests completed, 1 failed") {
		t.Fatalf("%s", output)
	}
	if err := os.WriteFile(stamp, []byte(wanted), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestGradleWithTwoProjects(t *testing.T) {
	fetchForGradle(t, gradleProjects)
	command := strings.Fields("gradle :core:test :app:test --tests Checks.disc* --tests *.hasItsSettings")
	harness := openHarness(t, newProject(t, gradleProjects), sandbox.Bubblewrap, sdk.Project{Command: command})
	d := harness.Drivers[0]
	var listed []string
	for _, test := range must(d.List(t.Context())) {
		listed = append(listed, test.ID)
	}
	slices.Sort(listed)
	const want = "app:test:app.Checks#discounts app:test:app.Checks#hasItsSettings app:test:app.Checks#unselected " +
		"core:test:core.PricesTest#labels"
	if run := runPlan(t, d, sdk.Plan{}); strings.Join(listed, " ") != want || len(run.Results) != 3 {
		t.Errorf("it lists %q, and runs %+v", listed, run)
	}
	checkRunner(
		t,
		harness,
		d,
		plantedBug{File: pricesFile, Line: 4, Buggy: "gross +", Fixed: "gross -", Failing: []string{"discounts"}},
	)
	recording := must(d.Trace(t.Context(), sdk.Focus{
		Test: "app:test:app.Checks#discounts", File: pricesFile, Function: "net", Kind: sdk.Method, First: 3, Last: 5,
		Statements: []int{4}, Call: 1, MostSteps: 10, ValueLength: 20, TestSeconds: 60,
	}))
	if len(recording.Steps) == 0 || recording.Steps[len(recording.Steps)-1].Value != "13" {
		t.Errorf("the trace is %+v", recording)
	}
	if own := must(
		harness.RunOwnCommand(t.Context(), d.Name(), 300, nil),
	); !strings.Contains(
		own.Output,
		"2 tests completed, 1 failed",
	) {
		t.Errorf("Gradle's own run: %+v", own)
	}
}
