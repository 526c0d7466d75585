package repair

import (
	"slices"

	"bugmap/plugins/sdk"
)

// comparedInput is a call on which the original's behaviour is known.
type comparedInput struct {
	sdk.Input
	// isFromFailing means that a failing test made the call, or the one that it was made from.
	isFromFailing bool
}

// behaviour is what an edit's function did on the inputs of one comparison.
type behaviour struct {
	// inputs is shared by the edits that were compared with each other, and version is this one's index in each.
	inputs  *[]comparedInput
	version int
}

// behavioursOf gives one for each edit. A variation that a test also makes is left out, as that test checks it.
func behavioursOf(inputs []sdk.Input, edits int, failingIDs []string) (behaviours []*behaviour) {
	isTested := map[string]bool{}
	for _, input := range inputs {
		isTested[input.Call] = isTested[input.Call] || !input.IsVaried
	}
	var compared []comparedInput
	isTaken := map[string]bool{}
	for _, input := range inputs {
		isKnown := len(input.Behaviours) == edits+1 && input.Behaviours[0].Hash != ""
		isRepeated := isTaken[input.Call] || input.IsVaried && isTested[input.Call]
		if isKnown && !isRepeated {
			isTaken[input.Call] = true
			compared = append(compared, comparedInput{input, slices.Contains(failingIDs, input.Test)})
		}
	}
	for i := range edits {
		behaviours = append(behaviours, &behaviour{&compared, i + 1})
	}
	return behaviours
}

func (b *behaviour) changes(input comparedInput) bool {
	own := input.Behaviours[b.version]
	return own.Hash != "" && own.Hash != input.Behaviours[0].Hash
}

// addsCrash reports whether the edit crashes on an input that the original takes.
func (b *behaviour) addsCrash(input comparedInput) bool {
	return input.Behaviours[b.version].IsCrash && !input.Behaviours[0].IsCrash
}

// isAlike reports whether two edits did the same on enough inputs. They must have been seen to differ from the
// original, or the comparison may be blind to what they do.
func (b *behaviour) isAlike(other *behaviour) bool {
	const fewestInputs = 10
	if b == nil || other == nil || b.inputs != other.inputs {
		return false
	}
	completed := 0
	for _, input := range *b.inputs {
		own := input.Behaviours[b.version]
		if own.Hash != input.Behaviours[other.version].Hash {
			return false
		}
		if own.Hash != "" && own.Event != sdk.Thrown {
			completed++
		}
	}
	return completed >= fewestInputs && slices.ContainsFunc(*b.inputs, b.changes)
}

// Example is a call that the tests were not seen to make, and that a patch changes.
type Example struct {
	Call string `json:"call"`
	// Before and After are phrases, such as "returns 2".
	Before string `json:"before"`
	After  string `json:"after"`
}

// example gives the change that a reader should see first, or nil.
func (b *behaviour) example() (best *Example) {
	if b == nil {
		return nil
	}
	most := 0.0
	for _, input := range *b.inputs {
		if !input.IsVaried || !b.changes(input) {
			continue
		}
		before, after := describeChange(input.Behaviours[0], input.Behaviours[b.version])
		interest := b.interestOf(input)
		if before != after && interest > most {
			best = &Example{input.Call, before, after}
			most = interest
		}
	}
	return best
}

// interestOf favours an input on which the edits disagree, a new crash, one near a passing test's, a result that no test
// has, and a short call.
func (b *behaviour) interestOf(input comparedInput) float64 {
	own := input.Behaviours[b.version]
	interest := 1 / float64(len(input.Call)+1)
	if slices.ContainsFunc(input.Behaviours[1:], func(other sdk.Behaviour) bool { return other.Hash != own.Hash }) {
		interest += 8
	}
	if b.addsCrash(input) {
		interest += 4
	}
	if !input.isFromFailing {
		interest += 2
	}
	hasSameResult := func(other comparedInput) bool {
		return !other.IsVaried && other.Behaviours[b.version].Value == own.Value
	}
	if !slices.ContainsFunc(*b.inputs, hasSameResult) {
		interest++
	}
	return interest
}

// describeChange gives two equal phrases if the change is in nothing that can be shown, or is one crash for another.
func describeChange(before, after sdk.Behaviour) (string, string) {
	verbs := map[sdk.Event]string{sdk.Returned: "returns ", sdk.Thrown: "raises ", sdk.Yielded: "yields "}
	if before.IsCrash && after.IsCrash {
		return "", ""
	}
	if before.Event != after.Event || before.Value != after.Value {
		return verbs[before.Event] + before.Value, verbs[after.Event] + after.Value
	}
	for _, old := range before.State {
		for _, changed := range after.State {
			if changed.Name == old.Name && changed.Value != old.Value {
				return "leaves " + old.Name + " = " + old.Value, "leaves " + old.Name + " = " + changed.Value
			}
		}
	}
	return "", ""
}
