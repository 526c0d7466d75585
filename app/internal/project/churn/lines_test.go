package churn

import (
	"fmt"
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
		for line, count := range countsOf(source.New("", []byte("new\nnewer\n"+text)), nearChanges(hashLines(c.before), hashLines(text))) {
			if count > 0 {
				got = append(got, line-2)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s counts for lines %v, not %v", name, got, c.want)
		}
	}
}

func TestALineThatStandsTwiceSaysNothing(t *testing.T) {
	counts := countsOf(source.New("", []byte("a\n}\nb\n}\n")), hashLines("a\n}\n}\n}\na\na\n"))
	if first, second := counts.Mean([]int{1, 2}), counts.Mean([]int{3, 4}); first != 3 || second != 0 {
		t.Errorf("the means are %v and %v", first, second)
	}
}
