package scan

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins/sdk"
)

const described = `LIMIT = 3

# Doubles what is small.
@cached
def double(n):
    """Doc."""
    if n < LIMIT:  # small

        return 2 * n
    return n
`

func piecesOf(t *testing.T, text string, context Context) []Piece {
	t.Helper()
	eng, err := engine.Open(t.Context(), tinyOnCPU)
	if err != nil {
		t.Fatal(err)
	}
	defer eng.Close()
	outline, err := host.ForFile("a.py").Outline(t.Context(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Pieces(eng, source.New("a.py", []byte(text)), outline, context)
}

func TestProbesAreToldTheSameOfALineInEitherContext(t *testing.T) {
	want := []string{
		`1 "LIMIT = 3" simple 0+0 depth 0 [opens]`,
		`4 "@cached" definition 0+4 depth 0 [opens function signature commented]`,
		`5 "def double(n):"  1+3 depth 0 [function signature]`,
		`7 "if n < LIMIT:" branch 2+2 depth 1 [function first commented]`,
		`9 "return 2 * n" exit 3+1 depth 2 [function]`,
		`10 "return n" exit 4+0 depth 1 [function]`,
	}
	for context, count := range map[Context]int{FunctionContext: 2, FileContext: 1} {
		pieces := piecesOf(t, described, context)
		var got []string
		for _, piece := range pieces {
			for i, l := range piece.Unread().Lines {
				var flags []string
				for j, set := range []bool{l.Opens, l.InFunction, l.Signature, l.AfterSignature, l.AfterComment} {
					if set {
						flags = append(flags, []string{"opens", "function", "signature", "first", "commented"}[j])
					}
				}
				got = append(
					got,
					fmt.Sprintf(
						"%d %q %s %d+%d depth %d %v",
						piece.Lines[i],
						l.Code,
						l.Statement,
						l.Before,
						l.After,
						l.Depth,
						flags,
					),
				)
			}
		}
		if len(pieces) != count || !slices.Equal(got, want) {
			t.Errorf("%s context has %d pieces:\n%s", context, len(pieces), strings.Join(got, "\n"))
		}
	}
}

func TestEveryLineKeepsEachSignalsShare(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the real model, which -short does not download")
	}
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	store, _ := cache.Open()
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
	inspect := func(options engine.Options, method score.Method) *Inspection {
		eng, err := engine.Open(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		defer eng.Close()
		inspection, err := Inspect(t.Context(), eng, source.Location{Path: "a.py", Text: described}, Options{
			Method:    method,
			Unit:      sdk.ByLine,
			Reduction: sdk.Sum,
			Plugins:   host,
			Cache:     store,
			Progress:  func(int64, int64) {},
		})
		if err != nil {
			t.Fatal(err)
		}
		return inspection
	}
	fused, head := inspect(engine.Options{Device: "cpu"}, ""), inspect(engine.Options{Device: "cpu"}, score.Head)
	kept := inspect(engine.Options{Device: "cpu", Cache: store, KeepStates: true}, "")
	var total score.ModelValues
	for i, line := range fused.Scored.Lines[1:] {
		total.BAP, total.Head = total.BAP+line.Evidence.BAP, total.Head+line.Evidence.Head
		alone, heat := head.Scored.Lines[i+1], line.Evidence.Head*line.Suspicion
		if s := line.Shares; !near(s.Surprisal+s.BAP+s.Head, 1) || s.Head == 1 || alone.Shares.Head != 1 ||
			alone.Evidence != line.Evidence ||
			!near(alone.Score, heat/(heat+1)) {
			t.Errorf("fused %+v, and by the head alone %+v", line, alone)
		}
		if other := kept.Scored.Lines[i+1]; !near(other.Evidence.Head, line.Evidence.Head) ||
			!near(other.Evidence.BAP, line.Evidence.BAP) {
			t.Errorf("%+v, but from kept states %+v", line, other)
		}
	}
	// A function's span ends before its last newline, which belongs to its last line.
	whole, newline := fused.Units[sdk.ByFunction][0], fused.Tokens[len(fused.Tokens)-1]
	if !near(total.BAP, 1) || !near(total.Head, 1) || !near(whole.Evidence.Head+float64(newline.Heat.Head), 1) {
		t.Errorf("the lines of %+v sum to %+v", whole, total)
	}
}
