package slips

import (
	"math/bits"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// nearbyBytes is how far each way an edit's surroundings are read, so that a long file costs no more.
const nearbyBytes = 600

// change is an edit without the tokens that it leaves as they were.
type change struct {
	before, removed, added, after string
	// start and end place what is removed, with the blanks around it.
	start, end int
}

func changeOf(text string, edit sdk.Edit) change {
	start := edit.Start
	end := edit.End
	added := string(edit.Replacement)
	for start < end {
		old, oldRest := firstToken(text[start:end])
		token, rest := firstToken(added)
		if old != token {
			break
		}
		start = end - len(oldRest)
		added = rest
	}
	for start < end {
		old, oldRest := lastToken(text[start:end])
		token, rest := lastToken(added)
		if old != token {
			break
		}
		end = start + len(oldRest)
		added = rest
	}
	return change{
		before: text[max(0, start-nearbyBytes):start], after: text[end:min(len(text), end+nearbyBytes)],
		removed: strings.Trim(text[start:end], blanks), added: strings.Trim(added, blanks), start: start, end: end,
	}
}

func (c change) usesNearby(phrase string) int {
	above, _ := uses(c.before, phrase)
	below, _ := uses(c.after, phrase)
	return above + below
}

// Features names what is true of an edit. The first is its kind.
func Features(text string, edit sdk.Edit) []string {
	c := changeOf(text, edit)
	kind := string(edit.Kind)
	features := append(make([]string, 0, 32), kind)
	ofKind := func(name, value string) { features = append(features, kind+" "+name+" "+value) }
	// What holds for every kind is learnt from them all, and a kind with enough fixes corrects it.
	ofAll := func(name, value string) {
		features = append(features, "* "+name+" "+value)
		ofKind(name, value)
	}

	lineStart := c.before[strings.LastIndexByte(c.before, '\n')+1:]
	lineEnd, _, _ := strings.Cut(c.after, "\n")
	previous, beforePrevious := lastToken(lineStart)
	next, afterNext := firstToken(lineEnd)
	opener, _ := firstToken(lineStart + " " + c.removed)
	firstAdded, _ := firstToken(c.added)
	firstRemoved, _ := firstToken(c.removed)
	ofKind("shape", shape(c.removed)+" to "+shape(c.added))
	ofKind("between", shape(previous)+" "+shape(next))
	ofKind("line", opener)
	ofKind("adds", firstAdded)
	ofKind("removes", firstRemoved)
	ofKind("after", previous)
	ofKind("before", next)
	const shortBytes = 12
	if len(c.removed) <= shortBytes && len(c.added) <= shortBytes {
		ofKind("exactly", c.removed+" to "+c.added)
	}
	ofAll("line-bytes", magnitude(len(strings.TrimLeft(lineStart, blanks))+len(c.removed)+len(lineEnd)))
	ofKind("removed-bytes", magnitude(len(c.removed)))
	ofKind("added-bytes", magnitude(len(c.added)))

	// Code repeats itself: a fix tends to make a phrase that occurs nearby, out of one that does not.
	lead := lineStart[len(beforePrevious):]
	trail := lineEnd[:len(lineEnd)-len(afterNext)]
	repeats := func(middle string) string {
		return magnitude(min(2, c.usesNearby(strings.Trim(lead+middle, blanks)))) +
			magnitude(min(2, c.usesNearby(strings.Trim(middle+trail, blanks))))
	}
	ofAll("old-echoes", repeats(c.removed))
	ofAll("new-echoes", repeats(c.added))
	ofAll("old-uses", magnitude(c.usesNearby(c.removed)))

	if name := newName(c); name != "" {
		above, last := uses(c.before, name)
		below, _ := uses(c.after, name)
		inLine, _ := uses(lineStart+" "+lineEnd, name)
		ofKind("name", name)
		ofAll("name-uses", magnitude(min(above, 4))+magnitude(min(below, 2)))
		ofAll("name-in-line", magnitude(min(inLine, 1)))
		if above > 0 {
			ofAll("name-lines-ago", magnitude(strings.Count(c.before[last:], "\n")))
		}
	}
	if c.removed != "" && c.added != "" {
		growth := max(len(c.removed)-len(c.added), len(c.added)-len(c.removed))
		ofAll("likeness", strconv.Itoa(likeness(c.removed, c.added))+" "+magnitude(growth))
	}
	if from, err := strconv.Atoi(c.removed); err == nil {
		if to, err := strconv.Atoi(c.added); err == nil {
			ofKind("step", strconv.Itoa(max(-2, min(2, to-from))))
		}
	}
	return features
}

// newName gives the last name that a change brings in, if there is one.
func newName(c change) string {
	for token, rest := lastToken(c.added); token != ""; token, rest = lastToken(rest) {
		if count, _ := uses(c.removed, token); count == 0 && isName(token) {
			return token
		}
	}
	return ""
}

func magnitude(count int) string { return strconv.Itoa(bits.Len(uint(count))) }
