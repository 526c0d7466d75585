package jvm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

func TestFramesPutTheRootCauseFirst(t *testing.T) {
	trace := `java.lang.IllegalStateException: outer
	at app//shop.Cart$Line.lambda$total$0(Cart.java:12)
	at java.base/jdk.internal.reflect.Accessor.invoke0(Native Method)
	at shop.CartTest.adds(CartTest.java:7) ~[classes/:?]
	Suppressed: java.io.IOException: closing
		at shop.Till.close(Till.java:3)
	Caused by: java.io.IOException: of the suppressed one
		at shop.Till.flush(Till.java:4)
Caused by: java.lang.ArithmeticException: a message
of two lines
	at shop@1.0/shop.Price.<init>(Price.java:30)
	... 3 more
java.lang.AssertionError: another trace
	at Main.main(Main.java:2)
`
	want := []sdk.Frame{
		{
			File:     "shop/Price.java",
			Line:     30,
			Function: "Price.<init>",
		},
		{File: "shop/Cart.java", Line: 12, Function: "Cart$Line.lambda$total$0"},
		{
			File:     "shop/CartTest.java",
			Line:     7,
			Function: "CartTest.adds",
		},
		{File: "Main.java", Line: 2, Function: "Main.main"},
	}
	for _, text := range []string{trace, strings.ReplaceAll(trace, "\n", "\r\n"), strings.ReplaceAll(trace, "\t", "    ")} {
		if got := new(Maven).Frames(text); !slices.Equal(got, want) {
			t.Errorf("got %v from %q", got, text)
		}
	}
	if got := new(Maven).Frames("Error: x\n    at Object.run (/a/b.js:1:2)\n"); len(got) > 0 {
		t.Errorf("a JavaScript trace gave %v", got)
	}
}

func TestPatternsAreSurefires(t *testing.T) {
	for list, want := range map[string]bool{
		"CartTest": true, "Cart": false, "shop.CartTest": true, "shop.*": false, "**/*Test.java": true, "Other, Car?Test": true, "#adds": true,
		"CartTest#removes+add*": true, "CartTest#removes": false, "!CartTest": false, "!CartTest#removes": true, "*Test,!#adds": false,
		"%regex[.*Cart.*]": true, "%regex[.*Cart.*#rem.*]": false, "CartTest#adds[1]": true,
	} {
		if p, err := parsePatterns([]string{list}, nil); err != nil || p.match("a/shop/CartTest", "adds") != want {
			t.Errorf("%s: want %t, with error %v", list, want, err)
		}
	}
}

func TestInvocationKeepsTheBuildsFlagsApartFromTheSelection(t *testing.T) {
	in := parseInvocation(
		strings.Fields(
			"-q clean verify -T 2 -pl :app,lib/core -Pfast -D x=1 -Dflag -Dtest=A#b -s my.xml -Dgroups=slow",
		),
	)
	if got := fmt.Sprint(
		in.flags,
		in.properties,
		in.settings,
		in.laterPhases,
		in.tests,
		" ",
		in.groups,
	); got != "[-pl :app,lib/core -P fast -Dx=1 -Dflag -am] [x=1 flag=true] [-s my.xml] [verify]A#b slow" {
		t.Error(got)
	}
	for folder, want := range map[string]bool{"/p/app": true, "/p/lib/core": true, "/p/lib/util": false} {
		if in.selects(&module{folder: folder, artifact: folder[len("/p/"):]}, "/p") != want {
			t.Errorf("%s: want %t", folder, want)
		}
	}
}

func TestBuildLogOfMaven39(t *testing.T) {
	log := parseBuildLog(strings.ReplaceAll(`Maven home: C:\maven
Java version: 1.8.0_402, vendor: Temurin, runtime: C:\jdk\jre
[INFO] --- compiler:3.13.0:testCompile (default-testCompile) @ shop ---
[DEBUG]   (f) source = 8
[DEBUG]   (f) testPath = [C:\p\test-classes, C:\r\a.jar]
[DEBUG] -- end configuration --
[INFO] --- surefire:3.2.5:test (default-test) @ shop ---
[DEBUG]   (s) argLine = @{argLine} -javaagent:/r/org.jacoco.agent-runtime.jar=x
   -Da="b c"
[DEBUG]   (s) basedir = C:\p
[DEBUG]   (s) systemPropertyVariables = {list=1, 2, unset=null}
[DEBUG] -- end configuration --
`, "\n", "\r\n"))
	built, err := log.model(invocation{}, "C:/p")
	if err != nil || len(built.modules) != 1 {
		t.Fatalf("%+v", log)
	}
	m := built.modules[0]
	if got := fmt.Sprintf(
		"%s %q %q",
		log.javaHome,
		m.classPath,
		m.jvmArguments,
	); got != `C:/jdk ["C:/p/test-classes" "C:/r/a.jar"] ["-Dbasedir=C:/p" "-ea" "-Da=b c" "-Dlist=1, 2"]` {
		t.Error(got)
	}
}

type poms struct {
	sdk.Machine
	files map[string]string
}

func (p poms) Read(name string) ([]byte, error) { return []byte(p.files[name]), nil }

func TestDetectFindsEachTopPom(t *testing.T) {
	machine := poms{files: map[string]string{
		"a/pom.xml":                         "<module>core</module><!--\n<module>../b</module> -->",
		"a/mvnw":                            "",
		"a/core/pom.xml":                    "",
		"a/core/src/test/resources/pom.xml": "<module>x</module>",
		"b/pom.xml":                         "<testSourceDirectory>${basedir}/checks</testSourceDirectory>",
		"b/checks/T.java":                   "",
		"untested/pom.xml":                  "",
	}}
	var project sdk.Project
	for name := range machine.files {
		project.Files = append(project.Files, name)
	}
	slices.Sort(project.Files)
	suites, err := new(Maven).Detect(machine, project)
	if err != nil || len(suites) != 2 || suites[0].Command[0] != "./mvnw" || suites[1].Folder != "b" ||
		!slices.Contains(suites[1].TestFiles, "b/checks/**") {
		t.Errorf("%+v, %v", suites, err)
	}
	project.Command = []string{"gradle", "test"}
	if suites, _ := new(Maven).Detect(machine, project); len(suites) > 0 {
		t.Errorf("Gradle was claimed: %+v", suites)
	}
}
