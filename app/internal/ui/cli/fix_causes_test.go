package cli

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/report"
)

// No model reads the edits here: one with random weights would order them by the name of the temporary folder.
func TestWordsInAMessageDoNotSetATestAside(t *testing.T) {
	hidden := filepath.Join(t.TempDir(), "secret")
	writeAll(t, map[string]string{hidden: "text"})
	t.Setenv("GRADES_DATABASE", "here")
	for _, words := range []string{"Connection refused", "Network is unreachable", "set GRADES_DATABASE", "No such file: " + hidden, "Permission denied: /admin"} {
		t.Run(strings.Fields(words)[0], func(t *testing.T) {
			enterTested(t, map[string]string{
				"errors.py": fmt.Sprintf(
					"def describe(code):\n    if code != 111:\n        return %q\n    return 'unknown'\n",
					words,
				),
				"test_errors.py": fmt.Sprintf(
					"from errors import describe\ndef test_known(): assert describe(111) == %q, %[1]q\ndef test_other(): assert describe(1) == 'unknown'\n",
					words,
				),
			})
			first := firstPatch(t, "--top", "1", "--sandbox", "bubblewrap", "--edits", "source")
			if !strings.Contains(first.Diff, "code == 111") && !strings.Contains(first.Diff, "not") {
				t.Errorf("%+v", first)
			}
		})
	}
}

func TestATestThatTheSandboxFailsKeepsFixFromSucceeding(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer server.Close()
	hidden := filepath.Join(t.TempDir(), "secret")
	writeAll(t, map[string]string{hidden: "text"})
	t.Setenv("GRADES_DATABASE", "here")
	outside := fmt.Sprintf(`import os, socket
def test_server(): socket.create_connection(('127.0.0.1', %d))
def test_file(): assert open(%q).read() == 'text'
def test_variable(): assert os.getenv('GRADES_DATABASE') == 'here', os.getenv('GRADES_DATABASE', 'GRADES_DATABASE is unset')
`, server.Addr().(*net.TCPAddr).Port, hidden)
	enterTested(t, map[string]string{"grades.py": grades, "test_outside.py": outside})

	o, proposal := fixTested(t, "--model", tiny, "--sandbox", "bubblewrap")
	for _, test := range proposal.Tests.Results {
		if test.Aside != report.Isolated {
			t.Errorf("%+v", test)
		}
	}
	if o.exit != exitUnmet || !strings.Contains(o.stderr, "3 tests fail and are set aside") {
		t.Errorf("%+v", o)
	}
	if o := run(
		t,
		"scan",
		"--tests",
		"--trust",
		"--model",
		tiny,
		"--sandbox",
		"bubblewrap",
	); o.exit != exitIncomplete ||
		!strings.Contains(o.stderr, "nothing is ranked") {
		t.Errorf("scan: %+v", o)
	}

	writeAll(t, map[string]string{"test_grades.py": gradeTests})
	o, proposal = fixTested(t, "--model", tiny, "--sandbox", "bubblewrap", "--top", "1")
	if o.exit != exitUnmet || len(proposal.Patches) != 1 ||
		!strings.Contains(o.stderr, "even with the patch, 3 tests fail") {
		t.Errorf("beside a real bug: %+v", o)
	}
}

func TestAConstantThatHidesAFailureAfterOtherTestsIsNotApplied(t *testing.T) {
	enterTested(t, map[string]string{
		"seen.py":      "SEEN = []\ndef add(n):\n    SEEN.append(n)\n    return len(SEEN)\n",
		"test_seen.py": "from seen import add\ndef test_first(): assert add(1) == 1\ndef test_second(): assert add(2) == 1\n",
	})
	o := run(t, "fix", "--trust", "--model", tiny, "--apply")
	if o.exit != exitUnmet || !strings.Contains(o.stdout, "every return of the function give the same value") ||
		!strings.Contains(readText(t, ".", "seen.py"), "return len(SEEN)") {
		t.Errorf("%+v", o)
	}
}

func TestAFailureThatTheOwnCommandLacksIsNotRanked(t *testing.T) {
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": `import sys
from grades import grade
def test_low(): assert grade(49) == 'fail'
def test_alone(): assert grade(51) == 'pass' and 'bugmap_runner' not in sys.modules
`})
	r := scanTested(t, "--", "pytest")
	if got := resultOf(t, r, "alone"); got.Aside != report.NotReproduced || len(r.Findings) > 0 ||
		!strings.Contains(strings.Join(r.Tests.Notes, " "), "but `pytest` passes") {
		t.Errorf("%+v", r.Tests)
	}
	if o, proposal := fixTested(t, "--model", tiny); o.exit != exitDone || proposal.Tests.Edits > 0 {
		t.Errorf("%+v", o)
	}
}

func TestAFailureThatOnlyTheOwnCommandHasIsSaid(t *testing.T) {
	for name, project := range map[string]struct {
		files   map[string]string
		command []string
		output  string
	}{
		"go vet": {
			map[string]string{
				"go.mod":       "module show\n\ngo 1.20\n",
				"show.go":      "package show\n\nimport \"fmt\"\n\nfunc Show(name string) string { return fmt.Sprintf(\"%d\", name) }\n",
				"show_test.go": "package show\n\nimport \"testing\"\n\nfunc TestShow(t *testing.T) { Show(\"a\") }\n",
			},
			[]string{"go", "test"}, "wrong type",
		},
		"a hook that formats and fails": {
			map[string]string{
				"grades.py": grades, "test_grades.py": "import grades\ndef test_low(): assert grades.grade(1) == 'fail'\n",
				"conftest.py": "import sys\ndef pytest_sessionfinish(session):\n    open('grades.py', 'a').write('\\n')\n    session.exitstatus = 1\n" +
					"def pytest_unconfigure(): print('below the threshold')\n",
			},
			[]string{"pytest"}, "below the threshold",
		},
	} {
		t.Run(name, func(t *testing.T) {
			enterTested(t, project.files)
			o, proposal := fixTested(
				t,
				append([]string{"--model", tiny, "--sandbox", "bubblewrap", "--"}, project.command...)...)
			if o.exit != exitUnmet || len(proposal.Tests.FailedSuites) != 1 ||
				!strings.Contains(strings.Join(proposal.Tests.Notes, " "), project.output) {
				t.Errorf("%+v", o)
			}
		})
	}
}

func TestAGuessedCommandThatCannotImportTheTestsRanksNothing(t *testing.T) {
	enterTested(t, map[string]string{"test_grades.py": gradeTests})
	check(t, os.Mkdir("code", 0o700))
	writeAll(t, map[string]string{"code/grades.py": grades})
	o := run(t, "scan", "--tests", "--trust", "--model", tiny, "--format", "json")
	if r := o.report(
		t,
	); o.exit != exitIncomplete || len(r.Findings) > 0 || r.Tests.Results[0].Aside != report.WrongCommand ||
		!strings.Contains(o.stderr, "after --") {
		t.Errorf("%+v", o)
	}

	// A fault that the import runs into is the project's own.
	writeAll(t, map[string]string{"grades.py": "LIMIT = 100 / 0\n" + grades})
	if r := scanTested(t, "--tests", "--edits", "none"); len(r.Findings) == 0 || r.Findings[0].Line.Line != 1 {
		t.Errorf("%+v", r)
	}
}
