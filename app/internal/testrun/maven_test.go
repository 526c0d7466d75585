package testrun

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/maventest"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

func localRepository(t *testing.T) string {
	t.Helper()
	needToolchains(t)
	return maventest.Repository(t)
}

func TestMavenOnTheExamples(t *testing.T) {
	localRepository(t)
	for path, kind := range map[string]sandbox.Kind{"java/lending": sandbox.Bubblewrap, "java/stockroom": sandbox.None} {
		t.Run(path, func(t *testing.T) {
			folder, bug := example(t, path)
			// The folder's name is no pattern, and its absolute path means the copy.
			if err := os.Rename(folder, folder+"[1]"); err != nil {
				t.Fatal(err)
			}
			folder += "[1]"
			harness := openHarness(t, folder, kind, sdk.Project{Command: []string{"mvn", "test", "-f", folder}})
			checkRunner(t, harness, harness.Drivers[0], bug)
		})
	}
}

const stepsFile = "core/src/main/java/core/Steps.java"

var twoModules = map[string]string{
	"pom.xml": maventest.Pom(
		"top",
		"<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>",
	),
	"core/pom.xml": maventest.Pom("core", "<dependencies>"+maventest.JUnit4+"</dependencies>"),
	"app/pom.xml": maventest.Pom(
		"app",
		"<dependencies>"+maventest.Jupiter+maventest.Lombok+"<dependency><groupId>example</groupId><artifactId>core</artifactId><version>1</version></dependency></dependencies>",
	),
	stepsFile: `package core;
public class Steps {
    public static final int LIMIT = 1;
    public static int step(char kind) {
        while (kind == 'h') { }
        if (kind == 'e') System.exit(3);
        if (kind == 'k') Runtime.getRuntime().halt(4);
        return 1 / (kind - 't');
    }
}`,
	"core/src/test/java/core/StepsTest.java": `package core;
import org.junit.*;
public class StepsTest {
    @Test public void hangs() { Steps.step('h'); }
    @Test public void exits() { Steps.step('e'); }
    @Test public void halts() { Steps.step('k'); }
    @Test public void divides() { Steps.step('t'); }
    @Test @Ignore public void ignored() { }
    @Test public void unselected() { }
    @Test public void hasItsSettings() {
        Assert.assertEquals("a b, c", System.getProperty("from.pom") + ", " + System.getProperty("from.user"));
        Assert.assertNotNull(ClassLoader.getSystemResource("data.txt"));
        Assert.assertTrue(new java.io.File("src/test/resources/data.txt").exists());
    }
}`,
	"core/src/test/resources/data.txt":  "",
	"app/src/main/java/app/Quota.java":  "package app;\npublic class Quota { public static final int DOUBLE = 2 * core.Steps.LIMIT; }",
	"app/src/main/java/app/Person.java": "package app;\npublic class Person { @lombok.Getter int age = 1; }",
	"app/src/test/java/app/AppTest.java": `package app;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
class AppTest {
    @Test void inlines() { Assertions.assertEquals(4, Quota.DOUBLE); }
    @Test void generates() { Assertions.assertEquals(2, new Person().getAge()); }
    @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(chars = {'a', 'h', 'h', 'b'})
    void cases(char kind) { core.Steps.step(kind); }
    @Nested class Inner { @Test void passes() { } }
}
class SetupTest {
    @BeforeAll static void setUp() { core.Steps.step('t'); }
    @Test void neverRuns() { }
}`,
}

func TestMavenWithTwoModulesHangsAndCrashes(t *testing.T) {
	localRepository(t)
	harness := openHarness(
		t,
		newProject(t, twoModules),
		sandbox.Bubblewrap,
		sdk.Project{Command: []string{"mvn", "-q", "test", "-Dfrom.user=c", "-Dtest=*Test,!StepsTest#unsel*"}},
	)
	d := harness.Drivers[0]
	checkEndings(t, runPlan(t, d, sdk.Plan{Coverage: true, TestSeconds: 1}), stepsFile, map[string]wantedEnding{
		"core:core.StepsTest#hangs": {
			sdk.TimedOut,
			5,
		},
		"core:core.StepsTest#exits": {sdk.Crashed, 6},
		"core:core.StepsTest#halts": {sdk.Crashed, 0},
		"core:core.StepsTest#divides": {
			sdk.Failed,
			8,
		},
		"core:core.StepsTest#ignored":        {sdk.Skipped, 0},
		"core:core.StepsTest#hasItsSettings": {sdk.Passed, 0},
		"app:app.AppTest#inlines": {
			sdk.Failed,
			0,
		},
		"app:app.AppTest#generates":    {sdk.Failed, 0},
		"app:app.AppTest#cases":        {sdk.TimedOut, 5},
		"app:app.AppTest$Inner#passes": {sdk.Passed, 0},
		"app:app.SetupTest#neverRuns":  {sdk.Failed, 8},
	})
	if listed := must(d.List(t.Context())); len(listed) != 12 {
		t.Errorf("listed %v", listed)
	}

	for _, edit := range []struct {
		file, from, to, test string
		passes, usesMaven    bool
	}{
		{stepsFile, "LIMIT = 1", "LIMIT = 2", "inlines", true, false},
		{stepsFile, "LIMIT = 1", "LIMIT = 3", "inlines", false, false},
		{"app/src/main/java/app/Person.java", "age = 1", "age = 2", "generates", true, true},
	} {
		if err := harness.Edit(
			map[string][]byte{edit.file: []byte(strings.Replace(twoModules[edit.file], edit.from, edit.to, 1))},
		); err != nil {
			t.Fatal(err)
		}
		run := runPlan(t, d, sdk.Plan{Tests: []string{"app:app.AppTest#" + edit.test}, StopAtFailure: true})
		if len(run.Results) != 1 || isPass(run.Results[0].Outcome) != edit.passes ||
			(len(run.Notes) > 0) != edit.usesMaven {
			t.Errorf("with %s: %+v", edit.to, run)
		}
	}
}

func TestMavenNamesWhatTheRepositoryLacks(t *testing.T) {
	full := localRepository(t)
	for hidden, wanted := range map[string]string{
		"ow2/asm/asm-tree": "ASM is missing: install it with `mvn dependency:get -Dartifact=org.ow2.asm:asm-tree:",
		"opentest4j":       "org.opentest4j:opentest4j:jar:1.3.0 is missing: install it with `mvn ",
	} {
		partial := newProject(t, map[string]string{"org/ow2/asm/.keep": ""})
		var folders []string
		for _, parent := range []string{"", "/org", "/org/ow2", "/org/ow2/asm"} {
			folders = append(folders, must(filepath.Glob(full+parent+"/*"))...)
		}
		for _, folder := range folders {
			if !strings.HasPrefix(full+"/org/ow2/asm/", folder+"/") && folder != full+"/org/"+hidden {
				if err := os.Symlink(folder, partial+folder[len(full):]); err != nil {
					t.Fatal(err)
				}
			}
		}
		folder, _ := example(t, "java/lending")
		p := must(Survey(t.Context(), folder))
		p.Command = []string{"mvn", "test", "-Dmaven.repo.local=" + partial}
		_, err := Open(
			t.Context(),
			p,
			must(Detect(t.Context(), host, p, func(message string) { t.Error(message) })),
			Authorization{Consent: Trusted().AndEditsWithoutSandbox(), Options: sandbox.Options{Kind: sandbox.None}},
		)
		if err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("without %s: %v", hidden, err)
		}
	}
}

func TestMavenBuildsALongChainOfCalls(t *testing.T) {
	localRepository(t)
	chain := `new StringBuilder()` + strings.Repeat(`.append("a")`, 1500)
	folder := newProject(t, map[string]string{
		"pom.xml": maventest.Pom("chain", "<dependencies>"+maventest.JUnit4+"</dependencies>"),
		"src/test/java/ChainTest.java": `public class ChainTest {
    @org.junit.Test public void appends() { org.junit.Assert.assertEquals(1500, ` + chain + `.length()); }
}`,
	})
	harness := openHarness(t, folder, sandbox.Bubblewrap, sdk.Project{Command: []string{"mvn", "test"}})
	run, err := harness.Drivers[0].Run(t.Context(), sdk.Plan{TestSeconds: 10}, nil)
	if err != nil || len(run.Results) != 1 || run.Results[0].Outcome != sdk.Passed {
		t.Errorf("%v, %+v", err, run)
	}
}

func TestMavenGetsPastALargeFileThatIsBlankedOut(t *testing.T) {
	localRepository(t)
	folder, _ := example(t, "java/stockroom")
	harness := openHarness(t, folder, sandbox.Bubblewrap, sdk.Project{Command: []string{"mvn", "test"}})
	sources, err := fs.Glob(os.DirFS(folder), "src/main/java/*/*.java")
	if err != nil || len(sources) == 0 {
		t.Fatalf("%v: %q", err, sources)
	}
	// Work that grows with the square of the blank lines would take hours.
	if err := harness.Edit(map[string][]byte{sources[0]: []byte(strings.Repeat("\n", 1<<20))}); err != nil {
		t.Fatal(err)
	}
	run, err := harness.Drivers[0].Run(t.Context(), sdk.Plan{TestSeconds: 10}, nil)
	if err != nil || run.Broken == "" {
		t.Errorf("%v, %+v", err, run)
	}
}
