package scan

import (
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/engine"
)

const geometry = `def distance(a, b):
    dx = a.x - b.x
    dy = a.y - b.x
    return math.sqrt(dx * dx + dy * dy)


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
		if first.Line.Line != 3 || first.Slip == nil || first.Slip.Preview != "dy = a.y - b.y" {
			t.Errorf("the first finding is at line %d, with %+v", first.Line.Line, first.Slip)
		}
	}
	write(t, path, strings.Replace(geometry, "a.y - b.x", "a.y - b.y", 1))
	for _, finding := range scanWith(t.Context(), t, engine.Options{Device: "cpu"}, Options{Slips: true}, path).Findings {
		if finding.Slip != nil {
			t.Errorf("right code has the slip %+v", finding.Slip)
		}
	}
}
