package lesson

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/app/internal/trace"
	"bugmap/model"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

func TestMain(m *testing.M) {
	plugins.HandOver()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// gap is how far two lists of numbers lie apart, as a share of their size.
type gap struct{ apart, size float64 }

func (g *gap) add(stored, remade float64) {
	g.apart, g.size = g.apart+math.Abs(stored-remade), g.size+math.Abs(stored)
}

// If this fails after a change to the model, the probe or an example, run go generate here.
func TestTheReadersNumbersAreRemade(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	store, host := must(cache.Open()), must(plugins.Open(plugins.Options{}))
	defer host.Close()
	eng := must(engine.Open(t.Context(), engine.Options{Model: model.Default, Device: "cpu", Cache: store}))
	defer eng.Close()
	scoring := scan.Options{
		Unit:      sdk.ByLine,
		Reduction: sdk.Sum,
		Plugins:   host,
		Cache:     store,
		Notice:    func(notice string) { t.Error(notice) },
	}
	reader, course := must(NewReader(t.Context(), eng, scoring)), must(Stored())

	gaps := map[Method]*gap{}
	note := func(name Method, stored, remade float64) {
		if gaps[name] == nil {
			gaps[name] = &gap{}
		}
		gaps[name].add(stored, remade)
	}
	for _, stored := range course.Cases {
		location := source.Location{
			Root: filepath.Join("../../../../examples", stored.Name),
			Name: stored.Path,
			Path: stored.Path,
		}
		remade := must(reader.Read(t.Context(), location, stored.Answer.Line))
		if remade.Focus != stored.Focus || !slices.EqualFunc(remade.Lines, stored.Lines, func(a, b Line) bool {
			return slices.EqualFunc(
				a.Pieces,
				b.Pieces,
				func(a, b Piece) bool { return a.Text == b.Text && (a.Token == nil) == (b.Token == nil) },
			)
		}) {
			t.Fatalf("%s has other text or tokens than its lesson", stored.Name)
		}
		for i, line := range remade.Lines {
			for method, score := range line.Scores {
				note(method, stored.Lines[i].Scores[method], score)
			}
			for j, piece := range line.Pieces {
				if was, is := stored.Lines[i].Pieces[j].Token, piece.Token; is != nil {
					note("token surprisal", was.Surprisal, is.Surprisal)
					note("token chance", was.Chance, is.Chance)
					note("token attention", was.Attention, is.Attention)
					note("token untrained", was.Untrained, is.Untrained)
				}
			}
		}
	}
	for i, arm := range must(reader.Compare(t.Context(), course.Comparison.Bugs)) {
		note("mended", course.Comparison.Arms[i].Mended.Mean, arm.Mended.Mean)
	}
	// Each tier of the CPU rounds in its own way.
	const tolerance, kinds = 0.08, 11
	for name, g := range gaps {
		if t.Logf("%s: %.4f", name, g.apart/g.size); !(g.apart <= tolerance*g.size) || len(gaps) != kinds {
			t.Errorf("%s is off by %.1f%%, among %d kinds", name, 100*g.apart/g.size, len(gaps))
		}
	}
}

func TestTheCourseHasWhatItsLessonsSay(t *testing.T) {
	course := must(Stored())
	misses, overfits := 0, 0
	for _, c := range course.Cases {
		if c.Trace == nil || c.Trace.Wrong == nil || len(c.Tests) == 0 {
			t.Fatalf("%s has no tests, or no wrong block", c.Name)
		}
		if wrong := c.Trace.Entries[c.Trace.Wrong.Number-1]; c.Answer.Line < wrong.Line ||
			c.Answer.Line > wrong.EndLine {
			t.Errorf(
				"the first wrong block of %s is lines %d to %d, and the fault is on %d",
				c.Name,
				wrong.Line,
				wrong.EndLine,
				c.Answer.Line,
			)
		}
		if slices.ContainsFunc(
			c.Lines,
			func(l Line) bool { return l.Scores["fused"] > c.Lines[c.Answer.Line-1].Scores["fused"] },
		) {
			misses++
		}
		if slices.ContainsFunc(c.Patches, func(p Patch) bool { return slices.Contains(p.Passes, false) }) {
			overfits++
		}
	}
	if misses == 0 || overfits == 0 {
		t.Errorf("the model misses %d bugs, and %d have a patch that passes and is wrong", misses, overfits)
	}
	if text := string(stored); strings.Contains(text, os.TempDir()+"/") {
		t.Error("the course has a path of the machine that made it")
	}
}

func TestRunsPartAtTheFirstDifference(t *testing.T) {
	entry := func(number, line int, value string) trace.Entry {
		return trace.Entry{Number: number, Line: line, Variables: []trace.Variable{{Name: "n", After: value}}}
	}
	right := []trace.Entry{entry(1, 2, "0"), entry(2, 3, "1"), entry(3, 5, "2")}
	if p := divergenceOf([]trace.Entry{entry(1, 2, "0"), entry(2, 3, "9"), entry(3, 5, "8")}, right); p.Number != 2 ||
		p.Next != 0 {
		t.Errorf("a wrong value: %+v", p)
	}
	if p := divergenceOf([]trace.Entry{entry(1, 2, "0"), entry(2, 5, "0")}, right); p.Number != 1 || p.Next != 3 {
		t.Errorf("a wrong branch: %+v", p)
	}
	if p := divergenceOf(right, right); p != nil {
		t.Errorf("equal runs: %+v", p)
	}
}

func TestNotesHoldNoPictureFromElsewhere(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.md")
	for address, want := range map[string]string{
		"https://example.com/a.png": "must be a file in the folder", "../a.png": "must be a file in the folder", "notes.md": "is not a PNG", "gone.png": "gone.png",
	} {
		if err := os.WriteFile(notes, []byte("![]("+address+")"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadNotes(notes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", address, err)
		}
	}
}
