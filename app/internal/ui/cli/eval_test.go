package cli

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"bugmap/app/internal/lab/evaluate"
)

// In the first bug the longest body line is the faulty one of three; the signature and a comment are
// longer. In the second, two of four lines are faulty, and the longest is not.
const bugSet = `{"language": "python", "buggy": "def f(a, b, c, d):\n    x = a + b\n    # a + b + c + d + e\n    return x  # a + b + c\n", "faulty_lines": [2], "fixed": "def f(a):\n    return a\n"}
{"language": "go", "buggy": "func f() {\n\tg(1, 2, 3)\n\th()\n}\n", "faulty_lines": [3, 4], "omission": true}
{"language": "go", "buggy": "// nothing\n", "faulty_lines": [1]}
{"language": "zig", "buggy": "x\n"}
`

func TestEvalMeasuresBesideItsBaselines(t *testing.T) {
	enter(t, map[string]string{"set.jsonl": bugSet})
	o := run(t, "eval", "--model", tiny, "--format", "json", "set.jsonl")
	var result evaluate.Result
	if err := json.Unmarshal([]byte(o.stdout), &result); err != nil || len(result.Groups) != 5 ||
		len(result.LeftOut) != 2 {
		t.Fatalf("%v in %+v", err, o)
	}
	all := result.Groups[0]
	random, longest := all.Methods[0], all.Methods[1]
	for name, pair := range map[string][2]float64{
		"random top-1":     {random.Top1.Mean, (1.0/3 + 2.0/4) / 2},
		"random AUC":       {*random.AUC, 0.5},
		"longest top-1":    {longest.Top1.Mean, 0.5},
		"longest rank":     {longest.MeanRank.Mean, 1.5},
		"longest P@2":      {longest.Precision[2].Mean, 0.5},
		"longest AUC":      {*longest.AUC, 1},
		"surprisal top-5":  {all.Methods[2].Top5.Mean, 1},
		"bugs, with fixes": {float64(10*all.Bugs + all.Pairs), 21},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("%s is %v, not %v", name, pair[0], pair[1])
		}
	}
	if o := run(t, "eval", "--model", tiny, "set.jsonl"); !strings.Contains(o.stdout, "longest body line") ||
		!strings.Contains(o.stdout, "Left out 1: a scan skips it as empty.") {
		t.Errorf("%+v", o)
	}
	for _, args := range [][]string{{"eval"}, {"eval", "--from-history", "."}, {"eval", "missing.jsonl"}} {
		if o := run(t, args...); o.exit != exitFailed {
			t.Errorf("%q: %+v", args, o)
		}
	}
}
