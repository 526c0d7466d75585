package trace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

var host *plugins.Host

func TestMain(m *testing.M) {
	plugins.HandOver()
	sandbox.HandOver()
	host = must(plugins.Open(plugins.Options{CacheDir: filepath.Join(must(os.UserCacheDir()), "bugmap", "plugins")}))
	defer host.Close()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// copyOf copies a project of testdata out of this repository.
func copyOf(t *testing.T, name string) string {
	t.Helper()
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs the real test tools; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
	folder := must(filepath.EvalSymlinks(t.TempDir()))
	if err := os.CopyFS(folder, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	return folder
}

// stage is a project in the best sandbox, and the file of it that is traced.
type stage struct {
	*testrun.Harness
	file  string
	tests []sdk.Test
}

func openStage(t *testing.T, folder, file string, command ...string) stage {
	t.Helper()
	target := must(
		testrun.FindTarget(
			t.Context(),
			host,
			testrun.Request{Here: folder, Command: command},
			func(message string) { t.Error(message) },
		),
	)
	cache := filepath.Join(must(os.UserCacheDir()), "bugmap", "test-harnesses")
	if err := os.MkdirAll(cache, 0o700); err != nil {
		t.Fatal(err)
	}
	harness := must(
		testrun.Open(
			t.Context(),
			target.Project,
			target.Suites,
			testrun.Authorization{
				Consent: testrun.Trusted().AndEditsWithoutSandbox(),
				Options: sandbox.Options{Cache: cache, Notify: func(message string) { t.Log(message) }},
			},
		),
	)
	t.Cleanup(func() { harness.Close() })
	return stage{harness, file, must(harness.Drivers[0].List(t.Context()))}
}

func subjectIn(t *testing.T, file string, content []byte, function string) Subject {
	t.Helper()
	subject := Subject{File: source.New(file, content)}
	subject.Outline = must(host.ForFile(file).Outline(t.Context(), []byte(subject.File.Text)))
	for _, subject.Function = range subject.Outline.Functions {
		if scan.QualifiedName(subject.Function) == function || subject.Function.Name == function {
			return subject
		}
	}
	t.Fatalf("%s has no function %s", file, function)
	return subject
}

// record traces the test whose ID has that ending.
func (s stage) record(t *testing.T, test, function string, options Options) (*Trace, error) {
	t.Helper()
	i := slices.IndexFunc(s.tests, func(listed sdk.Test) bool { return strings.HasSuffix(listed.ID, test) })
	if i < 0 {
		t.Fatalf("%s is not among %v", test, s.tests)
	}
	if options.TestTimeout == 0 {
		options.TestTimeout = time.Minute
	}
	return Record(
		t.Context(),
		s.Drivers[0],
		subjectIn(t, s.file, must(s.Original(s.file)), function),
		Test{ID: s.tests[i].ID},
		options,
	)
}

// story has a line for each entry: a > for each level of recursion, its first line of code, what changed, and its exit.
func story(trace *Trace) string {
	var lines []string
	for _, entry := range trace.Entries {
		code, _, _ := strings.Cut(strings.TrimSpace(entry.Code), "\n")
		line := strings.Repeat("> ", entry.Depth) + code
		if entry.EndLine > entry.Line {
			line += fmt.Sprintf(" +%d", entry.EndLine-entry.Line)
		}
		for _, v := range entry.Variables {
			if v.Changed {
				line += fmt.Sprintf(" | %s=%s", v.Name, v.After)
			}
		}
		if entry.Exit != nil {
			line += strings.TrimRight(fmt.Sprintf(" => %s %s", entry.Exit.How, entry.Exit.Value), " ")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// expect checks the story of a test's last call of a function, block by block. Each line of want may be indented.
func (s stage) expect(t *testing.T, test, function, want string) *Trace {
	t.Helper()
	trace, err := s.record(t, test, function, Options{})
	if err != nil {
		t.Fatal(err)
	}
	expectStory(t, trace, want)
	return trace
}

func expectStory(t *testing.T, trace *Trace, want string) {
	t.Helper()
	if got, want := story(trace), strings.ReplaceAll(strings.TrimSpace(want), "\t", ""); got != want {
		t.Errorf("the trace of %s is\n%s\n\nwant\n%s", trace.Function, got, want)
	}
}
