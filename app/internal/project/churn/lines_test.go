package churn

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestAChangeCountsForTheLinesNearIt(t *testing.T) {
	var lines []string
	for i := range 20 {
		lines = append(lines, fmt.Sprintf("line%d\n", i+1))
	}
	text := strings.Join(lines, "")
	for name, c := range map[string]struct {
		before string
		want   []int
	}{
		"an edit":         {strings.Replace(text, "line10\n", "other\n", 1), []int{7, 8, 9, 10, 11, 12, 13}},
		"a deletion":      {strings.Replace(text, "line10\n", "line10\ngone\n", 1), []int{8, 9, 10, 11, 12, 13}},
		"new indentation": {strings.ReplaceAll(text, "line", "\t line"), nil},
	} {
		var got []int
		// The file has since gained two lines above.
		for _, line := range LinesNear(c.before, text, source.New("", []byte("new\nnewer\n"+text))) {
			got = append(got, line-2)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s counts for lines %v, not %v", name, got, c.want)
		}
	}
}

func TestALineThatStandsTwiceSaysNothing(t *testing.T) {
	near := [][]uint32{hashLines("a\n}\n"), hashLines("a\n}\n"), hashLines("a\n")}
	counts := changesOf(source.New("", []byte("a\n}\nb\n}\n")), near, []int{0, 1, 2})
	if first, second := counts.Mean([]int{1, 2}), counts.Mean([]int{3, 4}); first != 3 || second != 0 {
		t.Errorf("the means are %v and %v", first, second)
	}
}

func TestAnOldChangeCountsForLess(t *testing.T) {
	changes := changesOf(source.New("", []byte("a\nb\n")), [][]uint32{hashLines("a"), hashLines("b")}, []int{0, 300})
	recent := changes.RecentMean([]int{1})
	old := changes.RecentMean([]int{2})
	if recent != 1 || math.Abs(old-1/math.E) > 1e-9 || changes.Mean([]int{2}) != 1 {
		t.Errorf("the latest counts %v, and the old one %v", recent, old)
	}
}

func TestAFolderCountsACommitOnce(t *testing.T) {
	changed := Revision{Before: "1", After: "2"}
	h := &History{index: index{Commits: []Commit{
		{Subject: "Fix both", Revisions: map[string]Revision{"src/a.go": changed, "src/b.go": changed}},
		{Subject: "Add a prefix", Revisions: map[string]Revision{"src/a.go": changed, "src/sub/c.go": changed}},
		{Subject: "Begin", Revisions: map[string]Revision{"src/a.go": {After: "1"}}},
		{Subject: "Fix the rest", Revisions: map[string]Revision{"d.go": changed}},
	}}}
	h.indexPaths()
	want := Activity{FileCommits: 2, FolderCommits: 3, AllCommits: 4, FolderFixes: 0.5}
	if got := h.ActivityAround("src/a.go"); got != want {
		t.Errorf("%+v", got)
	}
}
