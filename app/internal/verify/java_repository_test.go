package verify

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// fetchedPom is, to the byte, what testrun's tests of Maven fetch and stamp, so that either's download serves both.
const fetchedPom = `<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>fetch</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties><dependencies>` +
	"<dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope></dependency>" +
	"<dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.11.4</version><scope>test</scope></dependency>" +
	"<dependency><groupId>org.projectlombok</groupId><artifactId>lombok</artifactId><version>1.18.42</version></dependency>" +
	"<dependency><groupId>org.jacoco</groupId><artifactId>org.jacoco.core</artifactId><version>0.8.14</version></dependency>" +
	"<dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-launcher</artifactId><version>1.11.4</version></dependency>" +
	`</dependencies><build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version>
<configuration><systemPropertyVariables><from.pom>a b</from.pom></systemPropertyVariables></configuration></plugin>
</plugins></build></project>`

// fillMavenRepository fetches what the tests need, unless an earlier run has. Two Mavens that download into one
// repository can spoil each other's files, so this one has its own, whose finished files are then linked in.
func fillMavenRepository(t *testing.T) {
	t.Helper()
	repository := filepath.Join(must(os.UserHomeDir()), ".m2", "repository")
	stamp := filepath.Join(repository, ".bugmap-tests")
	if fetched, _ := os.ReadFile(stamp); string(fetched) == fetchedPom {
		return
	}
	fetch := exec.Command("mvn", "-B", "-q", "test")
	fetch.Dir = t.TempDir()
	if err := errors.Join(os.MkdirAll(repository, 0o777), os.WriteFile(filepath.Join(fetch.Dir, "pom.xml"), []byte(fetchedPom), 0o666)); err != nil {
		t.Fatal(err)
	}
	own := must(os.MkdirTemp(filepath.Dir(repository), "bugmap-"))
	defer os.RemoveAll(own)
	fetch.Args = append(fetch.Args, "-Dmaven.repo.local="+own)
	if output, err := fetch.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := linkMissingFiles(own, repository); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(stamp, []byte(fetchedPom), 0o666); err != nil {
		t.Fatal(err)
	}
}

func linkMissingFiles(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, name), 0o777)
		}
		if err := os.Link(filepath.Join(from, name), filepath.Join(to, name)); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	})
}
