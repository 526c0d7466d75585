package repair

import "testing"

func TestTwoPatchesThatDifferAreNotBothProbablyTheFix(t *testing.T) {
	earlier := []Patch{{Origin: FromRevert}, {Chance: new(0.8)}}
	differing := Patch{Chance: new(0.9)}
	differing.limitChance(earlier)
	alike := Patch{Chance: new(0.9), Alike: &Alike{Patch: 2}}
	alike.limitChance(earlier)
	if *differing.Chance != 0.2 || *alike.Chance != 0.8 {
		t.Errorf("got %g and %g", *differing.Chance, *alike.Chance)
	}
}
