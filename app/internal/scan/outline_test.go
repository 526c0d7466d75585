package scan

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

const shop = `# A licence.

import os
key = lambda item: item.price

# Adds up.
def total(items, a_very_surprising_name=0x5eed):
    """Docstring."""
    amount = 0  # so far
    for item in items:
        amount += price(
            item)
    return amount

class Cart:
    def size(self):
        def inner():
            return 1
        return inner()

# The end.
`

func scanText(t *testing.T, name, text string, options Options) (report.File, []report.Finding) {
	t.Helper()
	result := scanWith(t.Context(), t, tinyOnCPU, options, write(t, filepath.Join(t.TempDir(), name), text))
	return result.Files[0], result.Findings
}

func scoredLines(file report.File) (lines []int) {
	for _, line := range file.Lines {
		lines = append(lines, line.Line)
	}
	return lines
}

func TestAWindowIsAFunctionWithTheCommentAboveIt(t *testing.T) {
	file := source.New("a.py", []byte(shop))
	outline, err := host.ForFile("a.py").Outline(t.Context(), []byte(shop))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, w := range layOut(file, outline, windowBytes) {
		got = append(got, fmt.Sprint(file.LineAt(w.Start), file.LineAt(w.Start+w.contextBytes), file.LineAt(w.End-1)))
	}
	if want := []string{"3 3 4", "6 7 13", "15 15 15", "16 16 19"}; !slices.Equal(got, want) {
		t.Errorf("windows read from, score from and end at lines %q, not %q", got, want)
	}
}

func TestCommentsAreUnscoredAndEachFunctionHasOneFinding(t *testing.T) {
	file, findings := scanText(t, "a.py", shop, Options{})
	if want := []int{
		3,
		4,
		7,
		9,
		10,
		11,
		12,
		13,
		15,
		16,
		17,
		18,
		19,
	}; !slices.Equal(scoredLines(file), want) ||
		file.Outline != report.FullOutline {
		t.Errorf("a %s outline, and lines %v", file.Outline, scoredLines(file))
	}
	var functions []string
	for _, finding := range findings {
		functions = append(functions, finding.Function)
	}
	for _, line := range file.Lines {
		if want := (score.Tally{}).BySurprisal(
			line.Line,
			line.Evidence.Surprisal,
			slices.Contains([]int{7, 16, 17}, line.Line),
		); math.Abs(
			line.Score-want.Score,
		) > 1e-5 {
			t.Errorf("line %d scores %v, not %v: only signatures are cooled", line.Line, line.Score, want.Score)
		}
	}
	if slices.Sort(functions); !slices.Equal(functions, []string{"", "Cart.size", "inner", "total"}) {
		t.Errorf("findings are in %q", functions)
	}
}

func TestUnits(t *testing.T) {
	for unit, want := range map[sdk.Unit]string{
		sdk.ByStatement: "7-7 9-9 10-10 11-12 13-13",
		sdk.ByBlock:     "9-9 10-10 11-12 13-13",
		sdk.ByFunction:  "7-13",
	} {
		file, findings := scanText(t, "a.py", shop, Options{Unit: unit})
		var got []string
		for _, u := range file.Units {
			if u.Function == "total" && u.Line.Line >= 7 {
				got = append(got, fmt.Sprint(u.Line.Line, "-", u.EndLine))
			}
			// The statement on two lines scores what its lines do together.
			if both := file.Lines[5].Evidence.Surprisal + file.Lines[6].Evidence.Surprisal; u.Line.Line == 11 &&
				math.Abs(u.Evidence.Surprisal/both-1) > 0.2 {
				t.Errorf("%s 11-12 has %v nats, and its lines %v", unit, u.Evidence.Surprisal, both)
			}
		}
		if strings.Join(got, " ") != want || !slices.Contains(file.Units, findings[0].Unit) {
			t.Errorf("%ss are %v, and the first finding %v", unit, got, findings[0])
		}
	}
}

func TestReductions(t *testing.T) {
	nats := func(reduction sdk.Reduction) float64 {
		file, _ := scanText(t, "a.py", shop, Options{Reduction: reduction})
		return file.Lines[1].Evidence.Surprisal
	}
	if mean, highest, sum := nats(
		sdk.Mean,
	), nats(
		sdk.Max,
	), nats(
		sdk.Sum,
	); !(0 < mean && mean < highest && highest < sum) {
		t.Errorf("mean %v, max %v, sum %v", mean, highest, sum)
	}
}

func TestAwkwardFilesAreScoredAndTheReportSaysHow(t *testing.T) {
	for _, c := range []struct {
		name, text, language string
		outline              report.Outline
		notes, errorLine     int
	}{
		{"broken.py", "x = 1\ndef f(:\n    return 1\n", "python", report.PartialOutline, 1, 2},
		{"Lone.java", "public int f(int a) {\n  return a;\n}\n", "java", report.FullOutline, 0, 0},
		{"a.zig", "// why\nconst a = 1;\nconst b = 2;\n", "unknown", report.NoOutline, 2, 0},
	} {
		file, findings := scanText(t, c.name, c.text, Options{Unit: sdk.ByStatement})
		if !slices.Equal(scoredLines(file), []int{1, 2, 3}) || len(findings) == 0 ||
			file.Language != c.language || file.Outline != c.outline || len(file.Notes) != c.notes || file.ParseErrorLine != c.errorLine {
			t.Errorf("%s: %+v", c.name, file)
		}
	}
}

func TestOnlyBareSignaturesAreCooled(t *testing.T) {
	const text = "const area = (w, h) => { // why\n  return w * h;\n};\nfunction f(a) { check(a);\n  return a;\n}\n" +
		"items.map((item) => {\n  use(item);\n});\n"
	file, findings := scanText(t, "a.js", text, Options{})
	var cooled []int
	for _, line := range file.Lines {
		if line.Score < 0.9*(score.Tally{}).BySurprisal(0, line.Evidence.Surprisal, false).Score {
			cooled = append(cooled, line.Line)
		}
	}
	var functions []string
	for _, finding := range findings {
		functions = append(functions, finding.Function)
	}
	if slices.Sort(functions); !slices.Equal(cooled, []int{1}) || !slices.Equal(functions, []string{"", "area", "f"}) {
		t.Errorf("lines %v are cooled, and findings are in %q", cooled, functions)
	}
}
