package repair

import (
	"slices"
	"strconv"
	"testing"

	"bugmap/plugins/sdk"
)

// comparedEdits takes the results of the original and of each edit, one character for each input.
func comparedEdits(original string, edits ...string) (attempts []*attempt) {
	var inputs []sdk.Input
	for i := range original {
		input := sdk.Input{Call: "f(" + strconv.Itoa(i) + ")", IsVaried: true}
		for _, results := range append([]string{original}, edits...) {
			result := results[i : i+1]
			input.Behaviours = append(input.Behaviours, sdk.Behaviour{Event: sdk.Returned, Value: result, Hash: result})
		}
		inputs = append(inputs, input)
	}
	for _, b := range behavioursOf(inputs, len(edits), nil) {
		attempts = append(attempts, &attempt{outcome: outcome{fixed: 1}, behaviour: b, warned: new("")})
	}
	return attempts
}

func TestAnEditThatIsAlikeGoesBehindOneThatDiffersAndBeforeAWarning(t *testing.T) {
	edits := comparedEdits("0000000000", "1000000000", "1000000000", "1100000000", "1110000000")
	edits[3].warned = new("it deletes a check")
	others := slices.Clone(edits[1:])
	alike := map[*attempt]*Alike{}
	(&proposer{patches: make([]Patch, 1)}).deferAlike(edits[0], others, alike)
	if !slices.Equal(others, []*attempt{edits[2], edits[1], edits[3]}) {
		t.Errorf("the order is %v of %v", others, edits)
	}
	if len(alike) != 1 || *alike[edits[1]] != (Alike{Patch: 1, Inputs: 10}) {
		t.Errorf("alike: %v", alike)
	}
}

func TestEditsAreNotAlikeOnLittleEvidence(t *testing.T) {
	for name, edits := range map[string][]*attempt{
		"few inputs":          comparedEdits("000", "100", "100"),
		"no change was found": comparedEdits("0000000000", "0000000000", "0000000000"),
	} {
		if edits[0].behaviour.isAlike(edits[1].behaviour) {
			t.Errorf("%s: they are alike", name)
		}
	}
}
