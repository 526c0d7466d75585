package testrun

import (
	"strings"
	"testing"

	"bugmap/app/internal/testrun/maventest"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

func TestMavenRejectsAnEditThatItsOwnBuildWould(t *testing.T) {
	localRepository(t)
	const (
		cartFile, limitsFile = "src/main/java/Cart.java", "src/main/java/Limits.java"
		cart                 = "class Cart {\n  static int room() {\n    return Limits.MOST;\n  }\n}\n"
	)
	pom := maventest.Pom("cart", "<dependencies>"+maventest.JUnit4+"</dependencies>")
	folder := newProject(t, map[string]string{
		"pom.xml": strings.Replace(
			pom,
			"<properties>",
			"<properties><maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>",
			1,
		),
		cartFile:   cart,
		limitsFile: "class Limits {\n  static final int MOST = 3;\n}\n",
		"src/test/java/CartTest.java": "public class CartTest {\n  @org.junit.Test public void room() {\n" +
			"    org.junit.Assert.assertEquals(3, Cart.room());\n  }\n}\n",
	})
	harness := openHarness(t, folder, sandbox.Bubblewrap, sdk.Project{Command: []string{"mvn", "test"}})
	for _, c := range []struct {
		edits map[string][]byte
		want  string
	}{
		{map[string][]byte{cartFile: []byte(cart + "\n"), limitsFile: []byte("\n")}, "cannot find symbol"},
		{map[string][]byte{cartFile: []byte(strings.Replace(cart, "MOST", "MOST + new Integer(0)", 1))}, "-Werror"},
		{map[string][]byte{cartFile: []byte(cart + "\n")}, ""},
	} {
		if err := harness.Edit(c.edits); err != nil {
			t.Fatal(err)
		}
		run, err := harness.Drivers[0].Run(t.Context(), sdk.Plan{TestSeconds: 10}, nil)
		if err != nil || !strings.Contains(run.Broken, c.want) || c.want == "" && run.Broken != "" {
			t.Errorf("want %q: %v, %+v", c.want, err, run)
		}
	}
}
