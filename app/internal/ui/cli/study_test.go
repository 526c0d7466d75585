package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"bugmap/app/internal/lab/study"
	"bugmap/model"
)

const sign = "def sign(n):\n    if n > 0:\n        return 1\n\n    # Zero has none.\n    if n == 0:\n        return 0\n    return -1\n"

// signSet has two bugs that the spectrum finds, one that it does not narrow down, and one that is none.
func signSet() string {
	var set strings.Builder
	for _, bug := range [][3]string{{"negative", "return -1", "return -2"}, {"zero", "return 0", "return 5"}, {"wide", sign, "def sign(n):\n    return 7\n"}, {"sound", "", ""}} {
		record, _ := json.Marshal(map[string]string{
			"id":            bug[0],
			"language":      "python",
			"buggy":         strings.Replace(sign, bug[1], bug[2], 1),
			"fixed":         sign,
			"entry_point":   "sign",
			"spec":          "The sign of n.",
			"tests":         "def check(f):\n    assert f(3) == 1\n    assert f(0) == 0\n    assert f(-3) == -1\ncheck(sign)\n",
			"example_tests": "assert sign(3) == 1\nassert sign(0) == 0",
		})
		fmt.Fprintf(&set, "%s\n", record)
	}
	return set.String()
}

// signWriter's replies depend only on the prompt and the seed. Only an odd seed mends a gap, and no whole function is right.
func signWriter(t *testing.T, asked func()) string {
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []model.Message
			Seed     int
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Error(err)
		}
		asked()
		code := strings.Replace(sign, "return -1", "return -2", 1)
		if prompt := request.Messages[1].Content; strings.Contains(prompt, "taken out") {
			code = []string{"return (\n", map[bool]string{true: "return 0\n", false: "return -1\n"}[strings.Contains(prompt, "== 0:\n```")]}[request.Seed%2]
		}
		content, _ := json.Marshal(fenced(code))
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":\"stop\"}]}\n\n", content)
	}))
	t.Cleanup(mock.Close)
	return mock.URL
}

func studyArgs(address, log string, more ...string) []string {
	return append(
		[]string{
			"study",
			"set.jsonl",
			"--trust",
			"--log",
			log,
			"--attempts",
			"6",
			"--writer",
			address,
			"--writer-model",
			"alpha-1",
			"--format",
			"json",
		},
		more...)
}

func studied(t *testing.T, args []string) (r study.Report) {
	t.Helper()
	o := run(t, args...)
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil || o.exit != exitDone {
		t.Fatalf("%v in %+v", err, o)
	}
	return r
}

func TestAKilledStudyEndsAsAWholeOneDoes(t *testing.T) {
	if address := os.Getenv("BUGMAP_TEST_KILLED_STUDY"); address != "" {
		t.Fatalf("it was not killed: %+v", run(t, studyArgs(address, "killed.jsonl")...))
	}
	enterTested(t, map[string]string{"set.jsonl": signSet()})
	var requests, fatal atomic.Int64
	var child atomic.Pointer[os.Process]
	address := signWriter(t, func() {
		if requests.Add(1) == fatal.Load() {
			_ = child.Load().Kill()
		}
	})
	g := studied(t, studyArgs(address, "whole.jsonl")).Groups[0]
	if fmt.Sprint(
		g.LeftOut,
	) != fmt.Sprint(
		[]study.Loss{{Stage: study.NoFailingTest, Count: 1}, {Stage: study.TooWide, Count: 1}},
	) ||
		g.Tasks != 2 ||
		g.Arms[0].Unlocked != 0 ||
		g.Arms[0].NoOp != 0.5 ||
		g.Arms[1].Unlocked != 2 ||
		math.Abs(g.Arms[1].Unparsed+g.Arms[1].Success.Mean-1) > 1e-9 ||
		requests.Load() != 2*3*6 {
		t.Errorf("after %d requests: %+v", requests.Load(), g)
	}

	// The first kill comes in the middle of an arm, and the second between two tasks.
	requests.Store(0)
	for _, at := range []int64{11, 20} {
		fatal.Store(at)
		process := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		process.Env = append(os.Environ(), "BUGMAP_TEST_KILLED_STUDY="+address, "TMPDIR="+t.TempDir())
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		child.Store(process.Process)
		if err := process.Wait(); err == nil || requests.Load() != at {
			t.Fatalf("after %d requests: %v", requests.Load(), err)
		}
	}
	studied(t, studyArgs(address, "killed.jsonl"))
	if files := tree(t); files["killed.jsonl"] != files["whole.jsonl"] || files["killed.html"] != files["whole.html"] ||
		requests.Load() != 2*3*6+2 {
		t.Errorf("after %d requests:\n%s\n%s", requests.Load(), files["killed.jsonl"], files["whole.jsonl"])
	}

	if o := run(t, studyArgs(address, "whole.jsonl", "--seed", "2")...); o.exit != exitFailed ||
		!strings.Contains(o.stderr, "another study") {
		t.Errorf("%+v", o)
	}
	writeAll(t, map[string]string{"set.jsonl": strings.SplitAfter(signSet(), "\n")[0]})
	pooled := studied(t, studyArgs(address, "whole.jsonl", "--writer-model", "beta-2"))
	if alone := studied(
		t,
		[]string{"study", "--log", "whole.jsonl", "--format", "json"},
	); fmt.Sprint(alone) != fmt.Sprint(pooled) || pooled.Groups[1].Family != "beta" ||
		pooled.Groups[2].Tasks != 3 {
		t.Errorf("%+v\n%+v", alone, pooled)
	}
}

func TestTheVariantsOfAStudy(t *testing.T) {
	enterTested(t, nil)
	address, records := signWriter(t, func() {}), strings.SplitAfter(signSet(), "\n")
	for name, c := range map[string]struct{ set, flags, want string }{
		"public":  {records[0] + records[1], "--tests public", `"left_out":"no public test fails"(?s:.*)"suspect":{"first":6,"last":7}`},
		"widened": {records[0], "--widen 1", `"suspect":{"first":7,"last":8},"placebo":{"first":2,"last":3}`},
		"signal":  {records[1], "--localizer model --model " + tiny, `"reader":"(?s:.*)"suspect"`},
		"reader":  {records[1], "--localizer surprisal --model " + tiny, `"reader":"(?s:.*)"suspect"`},
		"own":     {records[3], "--candidates 2", `"arm":"candidate","number":0,"outcome":"failed"(?s:.*)"suspect":{"first":8,"last":8}`},
	} {
		writeAll(t, map[string]string{"set.jsonl": c.set})
		studied(t, studyArgs(address, name+".jsonl", append(strings.Fields(c.flags), "--attempts", "1")...))
		if log := tree(t)[name+".jsonl"]; !regexp.MustCompile(c.want).MatchString(log) {
			t.Errorf("%s:\n%s", name, log)
		}
	}
}
