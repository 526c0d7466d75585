package findings

import (
	"fmt"
	"testing"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
)

func TestAFamilyTakesOnePlaceAndADecisionAlwaysHasOne(t *testing.T) {
	ranked := func(name, family string, review report.Review) report.Finding {
		return report.Finding{Path: name, Unit: score.Unit{Family: family}, Review: review}
	}
	old, added := report.Review{Status: report.StillThere}, report.Review{Status: report.New}
	listed := (&Audit{Options: Options{Top: 3, Only: report.All}}).choose([]report.Finding{
		ranked("first", "f", old),
		ranked("copy", "f", old),
		ranked("new copy", "f", added),
		ranked("lone", "", old),
		ranked("past the top", "", old),
		ranked("far copy", "f", old),
		ranked("decided copy", "f", report.Review{Status: report.StillThere, Verdict: project.Later}),
	})
	got := ""
	for _, f := range listed {
		got += fmt.Sprint(f.Path, f.Copies, " ")
	}
	if want := "first[copy:0 far copy:0] new copy[] lone[] decided copy[] "; got != want {
		t.Errorf("want %q, got %q", want, got)
	}
}

func TestEachFileIsInOneShardAndTheyAreEven(t *testing.T) {
	const files, count = 8000, 8
	sizes := make([]int, count)
	for i := range files {
		holders := 0
		for index := range count {
			if (Shard{index + 1, count}).Holds(fmt.Sprintf("src/%d.py", i)) {
				holders, sizes[index] = holders+1, sizes[index]+1
			}
		}
		if holders != 1 {
			t.Fatalf("%d shards hold file %d", holders, i)
		}
	}
	for _, size := range sizes {
		if size < 900 || size > 1100 {
			t.Fatal(sizes)
		}
	}
}
