package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/score"
)

// call is a guess, from a name alone, that one function uses another. Both are indexes of units.
type call struct {
	caller, callee int
	// chance is 1 over the number of functions that the name may mean.
	chance float64
}

// matchCalls passes the match of each function on to those that it uses. A helper that only it uses gets most. It
// comes after all other matching.
func (s *search) matchCalls() {
	r := s.result
	calls := s.findCalls()
	callers := make([]float64, len(r.units))
	callees := make([]float64, len(r.units))
	for _, c := range calls {
		callers[c.callee] += c.chance
		callees[c.caller]++
	}
	shares := firstShares(r.matches)
	largest := make([]float64, len(r.units))
	for _, c := range calls {
		share := shares[c.caller] * c.chance / max(callers[c.callee], 1) / math.Sqrt(callees[c.caller])
		match := &r.matches[c.callee]
		match.Called += share
		if share > largest[c.callee] {
			largest[c.callee] = share
			match.Caller = r.units[c.caller].name
		}
	}
}

// firstShares divides one point among the functions, by their own matches. Its weights are fixed, as the fitted ones
// depend on what it gives.
func firstShares(matches []score.Match) []float64 {
	shares := make([]float64, len(matches))
	for i, m := range matches {
		byText := 2.5*m.Words.Text + 2*(m.Words.TitleCovered+m.Words.ProseCovered) + m.Words.Conditions
		byPlace := 2.5*m.Words.QualifiedName + m.Words.File + m.Words.FileText
		byMentions := 3*m.Mentions.FrameNearness() + 2*m.Mentions.NameInTitle + m.Mentions.NameAsCode +
			m.Mentions.NameCalled
		byCommits := 1.5 * math.Sqrt(m.Changed)
		shares[i] = math.Exp(byText + byPlace + byMentions + byCommits)
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

// findCalls also takes a name of several parts that no parenthesis follows, which is a property or a callback.
func (s *search) findCalls() (calls []call) {
	r := s.result
	for i, caller := range r.units {
		if caller.index < 0 {
			continue
		}
		for _, name := range caller.uses {
			_, isCalled := slices.BinarySearch(caller.calls, name)
			hasParts := len(s.vocabulary.termsOf[name]) > 1
			if name == caller.nameWord || !isCalled && !hasParts {
				continue
			}
			callees := r.calleesOf(caller, name)
			for _, callee := range callees {
				calls = append(calls, call{caller: i, callee: r.indexes[callee], chance: 1 / float64(len(callees))})
			}
		}
	}
	return calls
}

// calleesOf gives the functions that a name may mean in a caller: those of its type, or else of its file, or else any.
func (r *Result) calleesOf(caller *unit, name word) []*unit {
	const mostCallees = 12
	callees := r.definitions[name]
	for _, isFar := range []func(*unit) bool{
		func(u *unit) bool { return u.document != caller.document },
		func(u *unit) bool { return u.owner != caller.owner },
	} {
		near := slices.DeleteFunc(slices.Clone(callees), isFar)
		if len(near) == 0 {
			break
		}
		callees = near
	}
	if len(callees) > mostCallees {
		return nil
	}
	return callees
}
