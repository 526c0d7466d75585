package examples

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// example is an entry of answers.json.
type example struct {
	Path     string     `json:"path"`
	Language string     `json:"language"`
	Build    [][]string `json:"build"`
	Test     []string   `json:"test"`
	File     string     `json:"file"`
	Line     int        `json:"line"`
	Buggy    string     `json:"buggy"`
	Fixed    string     `json:"fixed"`
	Kind     string     `json:"kind"`
	Failing  []string   `json:"failing"`
	Why      string     `json:"why"`
}

// tool says how to get a verdict on each test out of a test tool. The first group of each pattern is the test's name.
type tool struct {
	command        string
	flags          []string
	passed, failed string
}

var tools = []tool{
	{"python3 -m pytest", []string{"-rA", "--color=no"}, `^PASSED \S+::(\w+)`, `^FAILED \S+::(\w+)`},
	{"python3 -m unittest", []string{"-v"}, `^(\w+) \(.*\) \.\.\. ok`, `^(\w+) \(.*\) \.\.\. (?:FAIL|ERROR)`},
	{
		"mvn", []string{"-Dsurefire.reportFormat=plain", "-Dsurefire.useFile=false"},
		`\.(\w+) -- Time elapsed: \S+ s\r?$`, `\.(\w+) -- Time elapsed: \S+ s <<< `,
	},
	{"go test", []string{"-v", "-count=1"}, `^--- PASS: (\w+)`, `^--- FAIL: (\w+)`},
	{"node --test", []string{"--test-reporter=tap"}, `^ok \d+ - ([^\r\n]+)`, `^not ok \d+ - ([^\r\n]+)`},
	{"ctest", nil, `Test +#\d+: (\w+) \.* +Passed`, `Test +#\d+: (\w+) \.*\*\*\*Failed`},
}

func TestAnswersListEveryExample(t *testing.T) {
	var listed, found []string
	for _, e := range answers(t) {
		listed = append(listed, e.Path)
	}
	paths, err := fs.Glob(os.DirFS("."), "[^._]*/[^._]*")
	must(t, err)
	for _, p := range paths {
		info, err := os.Stat(p)
		must(t, err)
		if info.IsDir() {
			found = append(found, p)
		}
	}
	if !slices.Equal(sorted(listed), sorted(found)) {
		t.Errorf("answers.json lists %q, but the folders are %q", listed, found)
	}
}

func TestAnswersMatchTheSource(t *testing.T) {
	for _, e := range answers(t) {
		t.Run(e.Path, func(t *testing.T) {
			if e.Language != path.Dir(e.Path) {
				t.Errorf("language %q is not the folder's name", e.Language)
			}
			if len(e.Test) == 0 || len(e.Failing) == 0 || e.Kind == "" || e.Why == "" || e.Fixed == e.Buggy {
				t.Errorf("incomplete answer: %+v", e)
			}
			e.buggyLines(t, e.Path)
		})
	}
}

func TestFailUntilFixed(t *testing.T) {
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip(
			"needs Python with pytest, Maven, Go, Node, CMake and a C++ compiler; set BUGMAP_TEST_TOOLCHAINS=1 to run it",
		)
	}
	for _, e := range answers(t) {
		t.Run(e.Path, func(t *testing.T) {
			passed := e.runTests(t, e.freshCopy(t), e.Failing)
			if len(passed) == 0 {
				t.Error("no test passes, so a spectrum would say nothing")
			}

			// A second copy, because caches keyed on size and time can miss a quick one-line edit.
			dir := e.freshCopy(t)
			lines := e.buggyLines(t, dir)
			lines[e.Line-1] = e.Fixed
			must(t, os.WriteFile(filepath.Join(dir, e.File), []byte(strings.Join(lines, "\n")), 0o600))
			want := sorted(slices.Concat(passed, e.Failing))
			if got := e.runTests(t, dir, nil); !slices.Equal(got, want) {
				t.Errorf("after the fix %q pass, want %q", got, want)
			}
		})
	}
}

func answers(t *testing.T) []example {
	t.Helper()
	data, err := os.ReadFile("answers.json")
	must(t, err)
	var file struct {
		Version  int       `json:"version"`
		Examples []example `json:"examples"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(&file))
	if file.Version != 1 {
		t.Fatalf("answers.json has version %d, want 1", file.Version)
	}
	return file.Examples
}

// buggyLines returns the lines of the buggy file under dir, having checked that the bug is where the answer says.
func (e example) buggyLines(t *testing.T, dir string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, e.File))
	must(t, err)
	lines := strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
	if e.Line < 1 || e.Line > len(lines) {
		t.Fatalf("%s has no line %d", e.File, e.Line)
	}
	if got := lines[e.Line-1]; got != e.Buggy {
		t.Fatalf("%s:%d is %q, want %q", e.File, e.Line, got, e.Buggy)
	}
	return lines
}

// freshCopy copies the example without whatever was built in it.
func (e example) freshCopy(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(e.Path)))
	for _, output := range []string{"__pycache__", ".pytest_cache", "build", "target"} {
		must(t, os.RemoveAll(filepath.Join(dir, output)))
	}
	return dir
}

// runTests builds and tests the copy in dir, checks that exactly the given tests fail, and returns those that pass.
func (e example) runTests(t *testing.T, dir string, failing []string) []string {
	t.Helper()
	for _, command := range e.Build {
		if output, ok := run(t, dir, command); !ok {
			t.Fatalf("%q failed:\n%s", command, output)
		}
	}
	i := slices.IndexFunc(tools, func(c tool) bool { return strings.HasPrefix(strings.Join(e.Test, " "), c.command) })
	if i < 0 {
		t.Fatalf("cannot read the output of %q", e.Test)
	}
	output, ok := run(t, dir, slices.Concat(e.Test, tools[i].flags))
	failed := names(tools[i].failed, output)
	if !slices.Equal(failed, sorted(failing)) || ok != (len(failing) == 0) {
		t.Fatalf("%q fail (command succeeded: %t), want %q:\n%s", failed, ok, failing, output)
	}
	passed := names(tools[i].passed, output)
	t.Logf("%d passed, %d failed", len(passed), len(failed))
	return passed
}

// run returns a command's output and whether it succeeded. A command that cannot start fails the test.
func run(t *testing.T, dir string, command []string) (string, bool) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "NO_COLOR=1")
	output, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		t.Fatalf("cannot run %q: %v", command, err)
	}
	return string(output), err == nil
}

func names(pattern, output string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(output, -1) {
		found = append(found, match[1])
	}
	return sorted(found)
}

func sorted(s []string) []string {
	return slices.Sorted(slices.Values(s))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
