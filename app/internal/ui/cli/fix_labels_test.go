package cli

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
	"bugmap/app/internal/report"
)

// firstPatch fails the test unless fix succeeds with a patch that passes all tests.
func firstPatch(t *testing.T, args ...string) repair.Patch {
	t.Helper()
	o, proposal := fixTested(t, append([]string{"--model", tiny}, args...)...)
	if o.exit != exitDone || len(proposal.Patches) == 0 || proposal.Patches[0].Verdict != repair.PassesAll {
		t.Fatalf("%+v", o)
	}
	return proposal.Patches[0]
}

func TestAPatchOfCodeThatRunsOncePassesAll(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"cache": {
			"rates.py":      "import functools\n@functools.cache\ndef base():\n    return 10 - 2\ndef price(n):\n    return base() * n\n",
			"test_rates.py": "from rates import price\ndef test_one(): assert price(1) == 12\ndef test_two(): assert price(2) == 24\ndef test_ten(): assert price(10) == 120\n",
		},
		"module": {
			"package.json": `{"scripts": {"test": "node --test"}}`,
			"rates.js":     "let known;\nfunction load() {\n  return 10 - 2;\n}\nexports.price = (n) => {\n  known ??= load();\n  return known * n;\n};\n",
			"rates.test.js": "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { price } = require('./rates');\n" +
				"for (const n of [1, 2, 10]) test(`price ${n}`, () => assert.equal(price(n), 12 * n));\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			enterTested(t, files)
			if first := firstPatch(t, "--top", "1"); first.Check.Fixed != 3 ||
				!strings.Contains(first.ChangedLines(), "10 - 2") {
				t.Errorf("%+v", first)
			}
		})
	}
}

func TestALabelCountsTheFailingTestsThatAreNotFollowed(t *testing.T) {
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": `import pytest
from grades import grade
def test_low(): assert grade(49) == 'fail'
def test_honours(): assert len(grade(100)) == 41
@pytest.mark.parametrize('n', range(45))
def test_edge(n): assert grade(50) == 'pass'
`})
	o, proposal := fixTested(t, "--model", tiny, "--budget", "6s", "--top", "1")
	if o.exit != exitUnmet || len(proposal.Patches) != 1 ||
		!strings.HasPrefix(proposal.Patches[0].Summary(), "passes some: fixes 45 of 46 failing tests") {
		t.Errorf("%+v", o)
	}
	if picked := run(
		t,
		"fix",
		"--trust",
		"--model",
		tiny,
		"--budget",
		"4s",
		"--pick",
		"1",
		"--apply",
	); picked.exit != exitUnmet ||
		tree(t)["grades.py"] == grades {
		t.Errorf("with --pick: %+v", picked)
	}
}

func TestATestWhoseNameChangesIsFollowedByItsPosition(t *testing.T) {
	t.Run("pytest", func(t *testing.T) {
		enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": `import pytest, uuid
from grades import grade
@pytest.mark.parametrize('name, score, want', [(str(uuid.uuid4()), 49, 'fail'), ('fixed', 51, 'pass'), (str(uuid.uuid4()), 50, 'pass')])
def test_grade(name, score, want): assert grade(score) == want
`})
		if first := firstPatch(t); first.Check.Fixed != 1 || first.Check.Passed != 3 {
			t.Errorf("%+v", first.Check)
		}
	})
	t.Run("JUnit XML", func(t *testing.T) {
		enterTested(t, map[string]string{"grades.py": grades, "test_all.py": `import sys, uuid
from grades import grade
failures = ['' if grade(score) == want else '<failure message="wrong"/>' for score, want in [(49, 'fail'), (50, 'pass')]]
open('junit.xml', 'w').write('<testsuite>%s</testsuite>' % ''.join(f'<testcase name="grade {uuid.uuid4()}">{f}</testcase>' for f in failures))
sys.exit(any(failures))
`})
		if first := firstPatch(
			t,
			"--top",
			"1",
			"--junit",
			"junit.xml",
			"--",
			"python3",
			"-B",
			"test_all.py",
		); first.Check.Fixed != 1 ||
			first.Check.Passed != 2 {
			t.Errorf("%+v", first.Check)
		}
	})
}

func TestATestThatCannotBeFoundAgainIsReportedAsLost(t *testing.T) {
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": `import pytest, uuid
from grades import grade
def edge(): assert grade(50) == 'pass'
globals()['test_' + uuid.uuid4().hex] = edge
`})
	o, proposal := fixTested(t, "--model", tiny)
	if o.exit != exitUnmet || proposal.Tests.Results[0].Aside != report.Lost ||
		!strings.Contains(o.stderr, "give it a fixed one") {
		t.Errorf("%+v", o)
	}
}

func TestAGoodPatchIsNotLostToATimeout(t *testing.T) {
	const seconds = 4 // twenty times what an edit first gets
	for name, files := range map[string]map[string]string{
		"slow test": {
			"net.py":      "def net(a, b):\n    return a + b\n",
			"test_net.py": fmt.Sprintf("import time\nfrom net import net\ndef test_net():\n    assert net(15, 3) == 12\n    time.sleep(%d)\n", seconds),
		},
		"slow code": {
			"net.py":      fmt.Sprintf("import time\ndef net(a, b):\n    left = a + b\n    if left != 12:\n        raise ValueError\n    time.sleep(%d)\n", seconds),
			"test_net.py": "import time\nfrom net import net\ndef test_net():\n    began = time.time()\n    assert not net(15, 3) and time.time() - began > 3\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			enterTested(t, files)
			firstPatch(t, "--top", "1", "--budget", "3m")
		})
	}
}

func TestRunningOutOfTimeIsSaid(t *testing.T) {
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": gradeTests})
	o, proposal := fixTested(t, "--model", tiny, "--budget", "1ms")
	notes := strings.Join(proposal.Tests.Notes, "\n")
	if o.exit != exitUnmet || !proposal.Tests.OutOfTime || !strings.Contains(o.stderr, "time ran out after 0 edits") ||
		strings.Contains(o.stderr, "no small edit") {
		t.Errorf("%+v", o)
	}
	if !strings.Contains(notes, "Time ran out for the model, which read 0 of") ||
		!strings.Contains(notes, "Time ran out before any edit") {
		t.Errorf("the notes are %s", notes)
	}
}

func TestRevertsAreTriedFirst(t *testing.T) {
	const good = "import re\n\nSCRIPT = re.compile(r'^(blob|data):$', re.I)\nLIMIT = 5\n\n\ndef is_script(protocol):\n" +
		"    return bool(protocol) and bool(SCRIPT.match(protocol))\n\n\nSAFE = ['http:']\nSAFE.append('ftp:')\n"
	const tests = "from links import *\ndef test_upper(): assert is_script('DATA:')\ndef test_none(): assert not is_script('')\ndef test_safe(): assert 'ftp:' in SAFE\n"
	for name, change := range map[string]struct {
		replacements     []string
		moreTests, added string
	}{
		"outside functions":      {[]string{", re.I", ""}, "", "+SCRIPT = re.compile(r'^(blob|data):$', re.I)"},
		"deleted at the end":     {[]string{"SAFE.append('ftp:')\n", ""}, "", "+SAFE.append('ftp:')"},
		"beside a wanted change": {[]string{", re.I", "", "= 5", "= 6"}, "def test_limit(): assert LIMIT == 6\n", "+SCRIPT = re.compile(r'^(blob|data):$', re.I)"},
	} {
		t.Run(name, func(t *testing.T) {
			enterTested(t, map[string]string{"links.py": good, "test_links.py": tests})
			git(t, "init", "-q")
			git(t, "add", ".")
			git(t, "commit", "-qm", "Links")
			writeAll(
				t,
				map[string]string{
					"links.py":      strings.NewReplacer(change.replacements...).Replace(good),
					"test_links.py": tests + change.moreTests,
				},
			)
			if first := firstPatch(t, "--since", "HEAD"); first.Kind != "revert" || first.Run > 3 ||
				!strings.HasSuffix(first.ChangedLines(), change.added) {
				t.Errorf("%+v", first)
			}
		})
	}
}

func TestNoPatchOrSuspectIsATestInASourceFile(t *testing.T) {
	t.Run("doctest", func(t *testing.T) {
		const code = "def area(w, h):\n    \"\"\"\n    >>> area(2, 5)\n    10\n    \"\"\"\n    return w + h\n\n\n" +
			"def test_square():\n    side = 3\n    assert area(side, side) == 9\n"
		enterTested(t, map[string]string{"shapes.py": code})
		if first := firstPatch(t, "--", "pytest", "--doctest-modules", "shapes.py"); first.Line != 6 ||
			first.Check.Fixed != 2 {
			t.Errorf("%+v", first)
		}
		for _, line := range scanTested(t, "--", "pytest", "--doctest-modules", "shapes.py").Files[0].Lines {
			if line.Line != 1 && line.Line != 6 {
				t.Errorf("line %d is a suspect", line.Line)
			}
		}
	})
	t.Run("Rust", func(t *testing.T) {
		if _, err := exec.LookPath("cargo"); err != nil {
			t.Skip("needs cargo")
		}
		enterTested(t, map[string]string{
			"Cargo.toml": "[package]\nname = \"shapes\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\ndoctest = false\n",
			"lib.rs": "pub fn area(w: u32, h: u32) -> u32 {\n    w + h\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n" +
				"    fn oblong() {\n        assert_eq!(super::area(7, 5), 35);\n    }\n}\n",
		})
		if first := firstPatch(
			t,
			"--top",
			"1",
			"--budget",
			"5m",
			"--",
			"cargo",
			"test",
		); first.ChangedLines() != "-    w + h\n+    w * h" {
			t.Errorf("%+v", first)
		}
	})
}
