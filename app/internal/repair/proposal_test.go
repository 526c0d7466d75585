package repair

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/scan"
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

const grades = "def grade(score):\n    if score > 50:\n        return 'pass'\n    return 'fail'\n"

// begin starts a session on grades, of whose tests the command selects test_edge.
func begin(t *testing.T, tests string, options Options) *Session {
	t.Helper()
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs the real test tools; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
	folder, notice := t.TempDir(), func(message string) { t.Log(message) }
	for name, text := range map[string]string{"grades.py": grades, "test_grades.py": "import time\nfrom grades import grade\n" + tests} {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	options.Engine = must(
		engine.Open(
			t.Context(),
			engine.Options{Model: must(filepath.Abs("../../../model/testdata/tiny")), Device: "cpu"},
		),
	)
	t.Cleanup(func() { options.Engine.Close() })
	target := must(
		testrun.FindTarget(
			t.Context(),
			host,
			testrun.Request{Here: folder, Command: []string{"pytest", "-k", "edge"}},
			notice,
		),
	)
	harness := must(
		testrun.Open(
			t.Context(),
			target.Project,
			target.Suites,
			testrun.Authorization{
				Consent: testrun.Trusted().AndEditsWithoutSandbox(),
				Options: sandbox.Options{Cache: t.TempDir()},
			},
		),
	)
	t.Cleanup(func() { harness.Close() })
	options.Scan = scan.Options{Unit: sdk.ByLine, Reduction: sdk.Sum, Plugins: host, Notice: notice}
	return must(Begin(t.Context(), target.Project, harness, options))
}

func TestASlowTestThatAPatchBreaksIsNotUnrelated(t *testing.T) {
	const tests = "def test_edge(): assert grade(50) == 'pass'\ndef test_slow():\n    assert grade(49) == 'fail'\n    time.sleep(3)\n"
	s := begin(t, tests, Options{Order: NoEdits, Options: diagnose.Options{Budget: 10 * time.Second}})
	must(0, s.Refine(t.Context()))
	check := must(
		s.checker.check(t.Context(), map[string][]byte{"grades.py": []byte(strings.Replace(grades, "50", "0", 1))}),
	)
	if results := s.Ranking().
		Tests().
		Results; !slices.Equal(check.Broken, []string{"test_grades.py::test_slow"}) ||
		len(results) != 2 {
		t.Errorf("%+v, of %+v", check, results)
	}
}

func TestAStopKeepsThePatchThatWasShown(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var shown Patch
	var s *Session
	s = begin(
		t,
		"def test_edge(): assert grade(50) == 'pass'\n",
		Options{Order: EvidenceOrder, Ranked: func(*diagnose.Ranking) {
			if passing := s.search.helpful(); len(passing) == 2 {
				// The rival, which no check has seen, comes first.
				passing[0].gain = new(-100.0)
				passing[1].gain = new(100.0)
				stop()
			}
		}},
	)
	proposal := must(s.Propose(ctx, Request{Most: 3, First: func(first Patch) { shown = first }}))
	if proposal.Complete || len(proposal.Patches) != 1 || proposal.Patches[0].Diff != shown.Diff ||
		!s.search.passes(s.search.helpful()[1]) {
		t.Errorf("%+v", proposal)
	}
}
