package search

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// matchCalls passes some of what the report says of a function on to those that it calls.
func (s *search) matchCalls() {
	r := s.result
	inCode := setOf(s.wordsOf(s.issue.code))
	largest := make([]float64, len(r.units))
	for i, caller := range r.units {
		mentions := r.matches[i].Mentions
		named := 2*mentions.NameInTitle + mentions.NameAsCode
		if inCode[caller.nameWord] {
			named += 0.5 / math.Sqrt(float64(len(r.definitions[caller.nameWord])))
		}
		if mentions.Frame > 0 {
			named += 2 / float64(mentions.Frame)
		}
		if named == 0 || caller.name == "" {
			continue
		}
		for _, name := range caller.calls {
			callees := r.calleesOf(caller, name)
			share := named / float64(len(callees)) / math.Sqrt(float64(len(caller.calls)))
			for _, callee := range callees {
				j := r.indexes[callee]
				r.matches[j].Called += share
				if share > largest[j] {
					largest[j] = share
					r.matches[j].Caller = caller.name
				}
			}
		}
	}
}

// calleesOf gives the functions that a name may mean in a caller: those of its type, or else of its file, or else any.
func (r *Result) calleesOf(caller *unit, name word) []*unit {
	const mostCallees = 12
	callees := slices.DeleteFunc(slices.Clone(r.definitions[name]), func(u *unit) bool { return u == caller })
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

// testAffix is what the name of a file of tests adds to that of its code.
var testAffix = regexp.MustCompile(`^tests?|(tests?|spec)$`)

// matchTests finds the passages of tests that match the report best, and credits the files that theirs are named after.
func (s *search) matchTests() {
	const passageLines, mostPassages = 15, 10
	var passages []tally
	var files []*document
	for _, d := range s.tests {
		for line := 1; line <= d.lastLine(); line += passageLines {
			passages = append(passages, s.query.count(d.wordsOn(line, line+passageLines-1)))
			files = append(files, d)
		}
	}
	relevance := relative(passages, s.query.weigh(s.stressed, s.query.rarityAmong(passages)))
	byName := map[string]float64{}
	for place, i := range best(relevance, mostPassages) {
		name := strings.Trim(testAffix.ReplaceAllString(source.Stem(files[i].Path), ""), "_.-")
		byName[name] += relevance[i] / float64(place+2)
	}
	for i, u := range s.result.units {
		s.result.matches[i].Tested = byName[source.Stem(u.document.Path)]
	}
}
