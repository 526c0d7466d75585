package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/model/tensor"
)

func reportOf(path, text string, top int, scores map[int]float64) *Report {
	file, builder := source.New(path, []byte(text)), NewBuilder(top, 1)
	result := Scored{Tokens: 1200}
	for line := 1; line <= file.LineCount(); line++ {
		if value, scored := scores[line]; scored {
			result.Lines = append(result.Lines, score.Line{Line: line, Score: value})
			result.Findings = append(
				result.Findings,
				score.Unit{Line: score.Line{Line: line, Score: value}, EndLine: line},
			)
		}
	}
	slices.SortFunc(result.Findings, CompareUnits)
	builder.Add(file, result, 0)
	builder.Skip(source.Skip{Path: path + ".bin", Reason: source.Binary})
	return builder.Report(Method{Model: "m", Device: tensor.Info{Kind: "cpu", Name: "chip"}})
}

func text(t *testing.T, r *Report, terminal Terminal) string {
	t.Helper()
	var out strings.Builder
	if err := r.WriteText(&out, terminal); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestHeatmapMergesNeighboursAndShowsTies(t *testing.T) {
	r := reportOf(
		"a.py",
		"one\ntwo\n\nfour\nfive\n\tsix\nseven"+strings.Repeat("7", 50)+"\n",
		3,
		map[int]float64{1: 0.4, 2: 0.4, 4: 0.1, 6: 0, 7: 0.8},
	)
	want := `#1 a.py:7
    ▏      6 │     six
 #1 ██████ 7 │ seven7777777777777777777…

#2 a.py:1
#2 a.py:2
 #2 ███    1 │ one
 #2 ███    2 │ two
           3 │

Skipped
  binary: a.py.bin

Scored 5 lines in 1 file (1,200 tokens, 0 cached) on cpu (chip).
`
	if got := text(t, r, Terminal{Width: 40}); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestUntrustedTextNeverReachesTheTerminal(t *testing.T) {
	const hostile = "\x1b]0;title\x07\u009b2J\u202e\x7f\x9b\b"
	r := reportOf("a"+hostile, "x"+hostile+"\ry\n", 1, map[int]float64{1: 0.5})
	var encoded strings.Builder
	if err := WriteJSON(&encoded, r); err != nil {
		t.Fatal(err)
	}
	plain := text(t, r, Terminal{})
	for _, output := range []string{plain, encoded.String()} {
		if strings.ContainsAny(output, "\x1b\x07\u009b\u202e\x7f\b\r") || strings.ToValidUTF8(output, "") != output {
			t.Errorf("raw control characters in %q", output)
		}
	}
	if !strings.Contains(plain, `x\x1b]0;title\x07\u009b2J\u202e\x7f\x9b\x08\x0dy`) {
		t.Errorf("the source is not shown in %q", plain)
	}
	var decoded Report
	if err := json.Unmarshal([]byte(encoded.String()), &decoded); err != nil ||
		decoded.Files[0].Path != strings.ToValidUTF8("a"+hostile, "\ufffd") {
		t.Errorf("the JSON decodes to %v, %v", decoded.Files, err)
	}
}
