package web

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"bugmap/app/internal/score"
)

func TestAHeatmapAgreesWithTheFindingsAndTheText(t *testing.T) {
	// The two functions have one name, and are ranked apart all the same.
	text := function("f") + "\n# größe 😀\n" + strings.Replace(function("f"), "sum(values)", `len("😀é")`, 1)
	p := openFiles(t, map[string]string{"a.py": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")})
	p.untilPhase("done")
	heatmap, err := p.Inspect(t.Context(), Subject{Path: "a.py"})
	must(t, err)

	var ranks []int
	for _, line := range heatmap.Lines {
		ranks = append(ranks, line.Rank)
		isFinding := slices.ContainsFunc(
			p.files["a.py"].Findings,
			func(f Finding) bool { return f.Line == line.Line.Line && f.Score == line.Score },
		)
		if line.Among != 3 || isFinding != (line.Rank == 1) || isFinding != (line.Hottest == line.Line.Line) {
			t.Errorf("%+v, with the findings %+v", line, p.files["a.py"].Findings)
		}
	}
	if slices.Sort(ranks); heatmap.Text != text || !slices.Equal(ranks, []int{1, 1, 2, 2, 3, 3}) {
		t.Errorf("ranks %v in %q", ranks, heatmap.Text)
	}

	units, spelt := utf16.Encode([]rune(text)), ""
	for i, from := range heatmap.Tokens.From {
		spelt += string(utf16.Decode(units[from:heatmap.Tokens.To[i]]))
	}
	if strings.Contains(spelt, "größe") ||
		!strings.HasSuffix(strings.TrimSpace(spelt), "len(\"😀é\")\n    return total / len(values)") {
		t.Errorf("the tokens spell %q", spelt)
	}
}

func TestTheScratchPadNeedsNoProjectAndHasLimits(t *testing.T) {
	p := newPage(t, t.TempDir())
	heatmap, err := p.Inspect(t.Context(), Subject{Path: "scratch.py", Text: new(function("f"))})
	if err != nil || len(heatmap.Lines) != 3 || heatmap.Lines[0].Function != "f" {
		t.Fatalf("%+v, %v", heatmap, err)
	}
	_, err = p.Inspect(t.Context(), Subject{Path: "scratch.py", Text: new(strings.Repeat("x\n", padLimit))})
	wantError(t, err, "up to 128 KiB")
	_, err = p.Inspect(t.Context(), Subject{Path: "scratch.py", Text: new("x = 1"), Method: score.BAP})
	wantError(t, err, "no method")
}
