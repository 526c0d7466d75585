package scan

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/engine"
)

const geometry = `def clamp(value, low, high):
    if value < low:
        return low
    if value > high:
        return low
    return value


def describe(shape, units):
    if shape.sides > 8 and not shape.is_regular:
        return f"a rough shape of {shape.area * units.scale:.1f} {units.name}"
    return shape.name
`

func TestASlipComesFirstWithItsReplacementAndItsFixHasNone(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	path := filepath.Join(t.TempDir(), "geometry.py")
	for _, saved := range []string{geometry, "\ufeff" + strings.ReplaceAll(geometry, "\n", "\r\n")} {
		first := scanWith(t.Context(), t, engine.Options{Device: "cpu"}, Options{Slips: true}, write(t, path, saved)).Findings[0]
		if first.Line.Line != 5 || first.Slip == nil || first.Slip.Preview != "return high" {
			t.Errorf("the first finding is at line %d, with %+v", first.Line.Line, first.Slip)
		}
	}
	write(t, path, strings.Replace(geometry, "low\n    return", "high\n    return", 1))
	for _, finding := range scanWith(t.Context(), t, engine.Options{Device: "cpu"}, Options{Slips: true}, path).Findings {
		if finding.Slip != nil {
			t.Errorf("right code has the slip %+v", finding.Slip)
		}
	}
}

func TestEachFunctionOfABatchGetsItsOwnSlip(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	var text string
	for _, name := range []string{"clamp", "clip", "bound"} {
		text += strings.Replace(geometry, "clamp", name, 1) + "\n\n"
	}
	path := write(t, filepath.Join(t.TempDir(), "geometry.py"), text)
	var lines []int
	for _, finding := range scanWith(t.Context(), t, engine.Options{Device: "cpu"}, Options{Slips: true}, path).Findings {
		if finding.Slip != nil && finding.Slip.Preview == "return high" {
			lines = append(lines, finding.Line.Line)
		}
	}
	if slices.Sort(lines); !slices.Equal(lines, []int{5, 19, 33}) {
		t.Errorf("the slips are on lines %v", lines)
	}
}

func TestSpacesAtTheEndsOfLinesChangeNoScore(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	path := filepath.Join(t.TempDir(), "geometry.py")
	scoresOf := func(text string) (scores []string) {
		result := scanWith(t.Context(), t, engine.Options{Device: "cpu"}, Options{Slips: true}, write(t, path, text))
		for _, finding := range result.Findings {
			scores = append(scores, fmt.Sprint(finding.Line.Line, finding.Score, finding.Slip != nil))
		}
		return scores
	}
	clean := strings.Replace(geometry, "shape.name", "shape.name  # as it is", 1)
	want := scoresOf(clean)
	got := scoresOf(strings.ReplaceAll(clean, "\n", " \t\n"))
	if len(want) != 2 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
