// Package maventest gives tests the Maven projects that they may build, and fetches what those need.
package maventest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

// The dependencies that a project may have.
const (
	JUnit4 = "<dependency><groupId>junit</groupId><artifactId>junit</artifactId>" +
		"<version>4.13.2</version><scope>test</scope></dependency>"
	Jupiter = "<dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId>" +
		"<version>5.11.4</version><scope>test</scope></dependency>"
	Lombok = "<dependency><groupId>org.projectlombok</groupId><artifactId>lombok</artifactId>" +
		"<version>1.18.42</version></dependency>"

	ofRunner = "<dependency><groupId>org.ow2.asm</groupId><artifactId>asm-tree</artifactId>" +
		"<version>9.9</version></dependency>" +
		"<dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-launcher</artifactId>" +
		"<version>1.11.4</version></dependency>"
)

// Pom pins the plugins that Repository fetches.
func Pom(artifact, body string) string {
	return `<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>` + artifact +
		`</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>` + body + `<build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version>
<configuration><systemPropertyVariables><from.pom>a b</from.pom></systemPropertyVariables></configuration></plugin>
</plugins></build></project>`
}

// Repository fills the local repository, unless an earlier run has, and gives its folder. Packages are tested at the
// same time, and two Mavens spoil each other's downloads, so they take turns.
func Repository(t *testing.T) string {
	t.Helper()
	home, err := os.UserHomeDir()
	repository := filepath.Join(home, ".m2", "repository")
	stamp := filepath.Join(repository, ".bugmap-tests")
	wanted := Pom("fetch", "<dependencies>"+JUnit4+Jupiter+Lombok+ofRunner+"</dependencies>")
	turn := flock.New(stamp + ".lock")
	if err := errors.Join(err, os.MkdirAll(repository, 0o777), turn.Lock()); err != nil {
		t.Fatal(err)
	}
	defer turn.Close()
	if fetched, _ := os.ReadFile(stamp); string(fetched) == wanted {
		return repository
	}
	fetch := exec.Command("mvn", "-B", "-q", "test")
	fetch.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(fetch.Dir, "pom.xml"), []byte(wanted), 0o666); err != nil {
		t.Fatal(err)
	}
	if output, err := fetch.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := os.WriteFile(stamp, []byte(wanted), 0o666); err != nil {
		t.Fatal(err)
	}
	return repository
}
