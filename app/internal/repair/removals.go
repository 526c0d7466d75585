package repair

import "bugmap/plugins/sdk"

// Where the tests pass with a line's code removed, they cannot tell a fix of it from any edit that spoils it. This
// file warns of the edits there.

func (a *attempt) isRemoval() bool {
	return a.kind == sdk.DropStatement || a.kind == sdk.ForceCondition || a.kind == trialExit
}

// standsFor reports whether a removal does always what another edit of its line may do.
func (a *attempt) standsFor(other *attempt) bool {
	return a.isRemoval() && !other.isRemoval() && (a.kind == trialExit) == (other.kind == earlyExit)
}

// needsTests is false for a revert, and for so common a slip that it is likely on its own. Dropping a call is
// common, but it is also the easiest way to spoil a condition.
func (a *attempt) needsTests() bool {
	const commonOdds = 0.1
	return a.kind != revert && (a.odds < commonOdds || a.kind == sdk.DropCall)
}

// hastenRemovals has the removals at the line of a passing edit run next.
func (s *search) hastenRemovals(a *attempt) {
	const urgency = 1e4
	if !s.passes(a) || !a.needsTests() || s.Order == SourceOrder {
		return
	}
	s.hasten(a.lines[0], urgency, func(removal *attempt) bool { return removal.standsFor(a) })
}

// markRemovable marks each passing edit that a passing removal stands for, and that removal.
func (s *search) markRemovable() {
	var passing []*attempt
	for _, a := range s.attempts {
		a.isRemovable = false
		if a.fixed == len(s.failing) && a.broke == 0 {
			passing = append(passing, a)
		}
	}
	for _, removal := range passing {
		for _, a := range passing {
			if a.lines[0] == removal.lines[0] && removal.standsFor(a) {
				removal.isRemovable = true
				a.isRemovable = a.needsTests()
			}
		}
	}
}
