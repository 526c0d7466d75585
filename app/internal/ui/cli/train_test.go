package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate"
)

// habit makes bugs of a team that always gets one short line wrong, wherever it stands.
func habit(seed uint64, count int, wrong string) (bugs []corpus.Bug) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		lines := []string{"a = load(b, c, d, e)", "b = a[0]", "c = a.size", `d = "text"`, "log(a)"}
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		bug := corpus.Bug{
			Language: "python",
			Project:  fmt.Sprint("project", seed, i%6),
			Buggy:    fmt.Sprintf("def f%d(a):\n", i),
		}
		for number, line := range lines {
			if bug.Buggy += "    " + line + "\n"; line == wrong {
				bug.FaultyLines = []int{number + 2}
			}
		}
		bug.Fixed = strings.Replace(bug.Buggy, wrong, "pass", 1)
		bugs = append(bugs, bug)
	}
	return bugs
}

func setOf(bugs []corpus.Bug) string {
	data, _ := corpus.EncodeSet("", bugs)
	return string(data)
}

func mustRun(t *testing.T, want string, args ...string) outcome {
	t.Helper()
	o := run(t, append(args, "--model", tiny)...)
	if o.exit != exitDone || !strings.Contains(o.stdout+o.stderr, want) {
		t.Fatalf("%q: want %q in %+v", args, want, o)
	}
	return o
}

func topOnes(t *testing.T, args ...string) map[string]float64 {
	t.Helper()
	var result evaluate.Result
	if err := json.Unmarshal([]byte(mustRun(t, "", append(args, "--format", "json")...).stdout), &result); err != nil {
		t.Fatal(err)
	}
	tops := map[string]float64{}
	for _, method := range result.Groups[0].Methods {
		tops[method.Method] = method.Top1.Mean
	}
	return tops
}

func TestATrainedProbeRanksNewBugsAndAdaptsToAHistory(t *testing.T) {
	enter(
		t,
		map[string]string{
			"train.jsonl": setOf(habit(1, 360, "b = a[0]")),
			"test.jsonl":  setOf(habit(2, 30, "b = a[0]")),
			"a.py":        code,
		},
	)
	mustRun(t, "the portable one ranks lines", "scan", "a.py")
	mustRun(t, "Wrote", "train", "train.jsonl", "--portable", "--heads", "1", "--epochs", "3", "-o", "any.probe")
	if tops := topOnes(t, "eval", "test.jsonl", "--probe", "any.probe"); tops["scan"] < 0.9 || len(tops) != 5 {
		t.Errorf("top-1 of a portable probe, which has no BAP: %v", tops)
	}
	training := []string{"train", "train.jsonl", "--heads", "1", "--epochs", "3", "--force", "-o", "first.probe"}
	mustRun(t, "epoch 1", training...)
	if tops := topOnes(
		t,
		"eval",
		"test.jsonl",
		"--probe",
		"first.probe",
	); tops["scan"] < 0.9 || tops["line head"] < 0.9 ||
		tops["longest body line"] > 0 {
		t.Errorf("top-1: %v", tops)
	}
	first, _ := os.ReadFile("first.probe")
	o := mustRun(t, "Wrote", training...)
	if again, _ := os.ReadFile("first.probe"); strings.Contains(o.stderr, "epoch") || !bytes.Equal(again, first) {
		t.Errorf("the same command did not resume to the same probe: %+v", o)
	}
	if r := mustRun(
		t,
		"",
		"scan",
		"a.py",
		"--probe",
		"first.probe",
		"--method",
		"bap",
		"--context",
		"file",
		"--format",
		"json",
	).report(t); r.Method != "bap" || r.Probe != "first.probe" ||
		r.Findings[0].Shares.BAP != 1 {
		t.Errorf("%+v", r)
	}
	if tops := topOnes(t, "eval", "test.jsonl", "--probe", "first.probe", "--folds", "3"); len(tops) != 8 ||
		tops["untrained BAP, no signature"] > 0.5 {
		t.Errorf("top-1 by folds: %v", tops)
	}

	commitFixes(t, habit(3, 200, `d = "text"`))
	mustRun(
		t,
		"Adapting helped.",
		"train",
		"--from-history",
		"team",
		"--probe",
		"first.probe",
		"--epochs",
		"30",
		"-o",
		"team.probe",
	)

	if err := os.WriteFile("cut.probe", first[:len(first)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"cut.probe: it is not a whole":      {"scan", "a.py", "--probe", "cut.probe"},
		"was trained for another reader":    {"scan", "a.py", "--method", "bap"},
		"first.probe exists":                {"train", "train.jsonl", "-o", "first.probe"},
		"cannot write":                      {"train", "train.jsonl", "-o", "nowhere/x"},
		"add --from-scratch":                {"train", "train.jsonl", "--probe", "first.probe", "--lora", "1", "-o", "x"},
		"has no 1 layers to adapt":          {"train", "train.jsonl", "--depth", "2", "--lora", "1", "-o", "x"},
		"left out 360 of their projects":    {"train", "train.jsonl", "--exclude", "train.jsonl", "-o", "x"},
		"training needs about 20":           {"train", "--mutants", "a.py", "--from-history", "team", "--fixes", "3", "-o", "x"},
		"30 bugs with their fixes cannot m": {"eval", "test.jsonl", "--probe", "first.probe", "--folds", "31"},
	} {
		if o := run(t, append(args, "--model", tiny)...); o.exit != exitFailed || !strings.Contains(o.stderr, want) {
			t.Errorf("%q: want %q in %+v", args, want, o)
		}
	}
}

// commitFixes makes the repository "team", in which each bug is added and then fixed.
func commitFixes(t *testing.T, bugs []corpus.Bug) {
	t.Helper()
	var script strings.Builder
	for i, bug := range bugs {
		for j, commit := range [][2]string{{"Add a function", bug.Buggy}, {"Fix it", bug.Fixed}} {
			fmt.Fprintf(
				&script,
				"commit refs/heads/main\ncommitter test <test@example.com> %d +0000\ndata %d\n%s\nM 644 inline a.py\ndata %d\n%s\n",
				1e9+2*i+j,
				len(commit[0]),
				commit[0],
				len(commit[1]),
				commit[1],
			)
		}
	}
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	importing := exec.Command("git", "-C", "team", "fast-import")
	importing.Stdin = strings.NewReader(script.String())
	for _, command := range []*exec.Cmd{exec.Command("git", "init", "-b", "main", "team"), importing} {
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s", output)
		}
	}
}

func TestMutantsAloneTrainAProbeWithAdapters(t *testing.T) {
	files := map[string]string{}
	for i, bug := range habit(1, 40, "") {
		files[fmt.Sprint("m", i, ".py")] = bug.Buggy
	}
	enter(t, files)
	mustRun(
		t,
		"0 real bugs",
		"train",
		"--mutants",
		".",
		"--depth",
		"1",
		"--lora",
		"1",
		"--pool",
		"newline",
		"--heads",
		"1",
		"--epochs",
		"1",
		"-o",
		"lora.probe",
	)
	if r := mustRun(
		t,
		"",
		"scan",
		"m1.py",
		"--probe",
		"lora.probe",
		"--format",
		"json",
	).report(t); len(r.Files[0].Lines) != 6 ||
		r.Findings[0].Evidence.Head == 0 {
		t.Errorf("%+v", r)
	}
}

func TestImportWritesASetThatEvalReads(t *testing.T) {
	enter(t, nil)
	commitFixes(t, habit(1, 5, "log(a)"))
	if o := run(
		t,
		"eval",
		"import",
		"--from-history",
		"team",
		"--sample",
		"4",
		"-o",
		"ours.jsonl.zst",
	); o.stdout != "Wrote 4 bugs to ours.jsonl.zst.\n" {
		t.Fatalf("%+v", o)
	}
	mustRun(t, "all (n = 4)", "eval", "ours.jsonl.zst")
}
