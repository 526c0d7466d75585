package cli

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
)

var examples, _ = filepath.Abs("../../../../examples")

// tree reads every file of the current folder.
func tree(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	if err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(name)
			files[name] = string(content)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func fixTested(t *testing.T, args ...string) (outcome, repair.Proposal) {
	t.Helper()
	var proposal repair.Proposal
	o := run(t, append([]string{"fix", "--trust", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(o.stdout), &proposal); err != nil {
		t.Fatalf("%v in %+v", err, o)
	}
	return o, proposal
}

func TestFromARedTestToAPatchAndBack(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	for _, example := range []string{"python/ratelimit", "go/pager", "javascript/league", "java/lending", "cpp/thermostat"} {
		t.Run(example, func(t *testing.T) {
			enterTested(t, nil)
			if err := os.CopyFS(".", os.DirFS(filepath.Join(examples, example))); err != nil {
				t.Fatal(err)
			}
			if strings.HasPrefix(example, "java/") {
				// A new machine has yet to fetch what the example needs. Its tests fail, and so does this.
				_ = exec.Command("mvn", "-B", "-q", "dependency:get", "-Dartifact=org.ow2.asm:asm-tree:9.9", "test", "clean", "-Dmaven.test.failure.ignore").
					Run()
			}
			before := tree(t)
			o, proposal := fixTested(t, "--apply", "--pick", "1", "--budget", "5m")
			if o.exit != exitDone || proposal.Patches[0].Verdict != repair.PassesAll {
				t.Fatalf("%+v", o)
			}
			if r := scanTested(t, "--tests"); r.Tests.Evidence() > 0 || len(tree(t)) != len(before) {
				t.Errorf("after the patch: %+v", r.Tests)
			}
			if o := run(t, "fix", "--undo"); o.exit != exitDone || !maps.Equal(tree(t), before) {
				t.Errorf("%+v", o)
			}
		})
	}
}

func TestGitAppliesThePatch(t *testing.T) {
	saved := "\ufeff" + strings.TrimSuffix(strings.ReplaceAll(strings.Split(grades, "\n\n")[0], "\n", "\r\n"), "\r\n")
	enterTested(t, map[string]string{"grades.py": saved, "test_grades.py": gradeTests})
	o, diff := run(t, "fix", "--trust", "--model", tiny, "--format", "patch"), filepath.Join(t.TempDir(), "fix.diff")
	writeAll(t, map[string]string{diff: o.stdout})
	git(t, "apply", diff)
	if got, want := tree(t)["grades.py"], strings.Replace(saved, ">", ">=", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTwoFaultsTakeAPairOfEdits(t *testing.T) {
	enterTested(t, map[string]string{
		"limits.py":      "def is_full(count):\n    return count > 10\n\n\ndef is_empty(count):\n    return count < 0\n",
		"test_limits.py": "from limits import *\ndef test_full(): assert is_full(10) and not is_full(9)\ndef test_empty(): assert is_empty(0) and not is_empty(1)\n",
	})
	if o, proposal := fixTested(t, "--model", tiny); o.exit != exitDone || proposal.Patches[0].Kind != "pair" ||
		proposal.Patches[0].Check.Fixed != 2 {
		t.Errorf("%+v", o)
	}
}

func TestAPatchThatPassesSomeIsNotApplied(t *testing.T) {
	enterTested(
		t,
		map[string]string{
			"grades.py":      grades,
			"test_grades.py": gradeTests + "def test_honours(): assert grade(100) == 'with honours'\n",
		},
	)
	before := tree(t)
	o, proposal := fixTested(t, "--model", tiny, "--apply", "--budget", "5s")
	if o.exit != exitUnmet || proposal.Patches[0].Verdict != repair.PassesSome ||
		!strings.Contains(o.stderr, "--pick 1") ||
		!maps.Equal(tree(t), before) {
		t.Errorf("%+v", o)
	}
}

func TestWithNoTestsPatchesAreUnchecked(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	enterTested(
		t,
		map[string]string{
			"mean.py": "def mean(values):\n    total = 0\n    for value in values:\n        total += value\n    return total * len(values)\n",
		},
	)
	o, proposal := fixTested(t)
	if first := proposal.Patches[0]; first.Verdict != repair.Unchecked ||
		!strings.Contains(first.Diff, "+    return total / len(values)") ||
		!strings.Contains(o.stderr, "no tests were found") {
		t.Errorf("%+v", o)
	}
}

func TestWithNoTestsEverySlipOfAScanIsOffered(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	files := map[string]string{}
	for _, name := range strings.Fields("clamp clip bound limit confine restrict constrain") {
		files[name+".py"] = "def " + name + "(value, low, high):\n    if value < low:\n        return low\n" +
			"    if value > high:\n        return low\n    return value\n"
	}
	enterTested(t, files)
	if o, proposal := fixTested(t, "--no-tests", "--top", "0"); len(proposal.Patches) < len(files) {
		t.Errorf("%+v", o)
	}
	if o := run(t, "fix", "--no-tests"); !strings.Contains(o.stdout, "possible slips. --top") {
		t.Errorf("%+v", o)
	}
}
