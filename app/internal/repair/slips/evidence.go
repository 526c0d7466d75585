package slips

import (
	"math"
	"slices"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

const (
	// nearbyLexemes is how far each way a function's names are looked for.
	nearbyLexemes = 300
	// nearbyLines is how close two equal lines are when one looks pasted from the other.
	nearbyLines = 3
	// readTokens is how many tokens after an edit the model reads again.
	readTokens = 24
)

// Intercept names the feature that is always 1.
const Intercept = "always"

// Feature is a named number of about unit size.
type Feature struct {
	Name  string
	Value float64
}

// Vector lists the features that are not 0.
type Vector []Feature

func (v *Vector) add(name string, value float64) {
	if value != 0 {
		*v = append(*v, Feature{name, value})
	}
}

func (v *Vector) addFlag(name string, isSet bool) {
	if isSet {
		v.add(name, 1)
	}
}

func (v *Vector) addCount(name string, count int) { v.add(name, math.Log1p(float64(max(count, 0)))) }

// addNats keeps the sign, and counts each further nat for less.
func (v *Vector) addNats(name string, nats float64) { v.add(name, math.Asinh(nats/2)) }

func (s site) features(r replacement) Vector {
	v := append(make(Vector, 0, 32), Feature{Intercept, 1}, Feature{"kind " + r.kind, 1})
	s.addSurprise(&v, r)
	s.addLines(&v, r)
	if r.kind != "negation" {
		s.addPhrases(&v, "old", s.text, 1)
		s.addPhrases(&v, "new", r.Replacement, 0)
	}
	if r.kind == "name" {
		s.addNames(&v, r.Replacement)
	}
	return v
}

// addSurprise describes the model's first reading, at the token where the edit parts from the code.
func (s site) addSurprise(v *Vector, r replacement) {
	text := s.code.file.Text
	editedFrom := func(offset int) string {
		edited := text[s.tokens[0].Start:r.Start] + r.Replacement + text[r.End:min(r.End+nearbyBytes/10, len(text))]
		return edited[min(offset-s.tokens[0].Start, len(edited)):]
	}
	tokens := slices.Concat(s.tokens, s.next[:min(len(s.next), 1)])
	parting := slices.IndexFunc(tokens, func(t score.Token) bool {
		return !strings.HasPrefix(editedFrom(t.Start), text[t.Start:t.End])
	})
	token := tokens[max(parting, 0)]
	expected := s.window.TextOf(token.Expected)
	isExpected := !source.IsBlank(expected) && expected != text[token.Start:token.End] &&
		strings.HasPrefix(editedFrom(token.Start), expected)
	v.addNats("own surprisal", natsOf(s.tokens))
	v.addNats("next surprisal", natsOf(s.next))
	v.addNats("parting surprisal", float64(token.Surprisal))
	if isExpected {
		v.add("expected", 1)
		v.add("expected chance", math.Exp(float64(token.ExpectedLogProb)))
		v.addNats("expected surprisal", float64(token.Surprisal))
		v.addNats("contradiction", float64(token.Surprisal)*math.Exp(float64(token.ExpectedLogProb)))
		v.add("expected "+r.kind, 1)
	}
}

// addPhrases says how often the file has a word in such company. The site itself has own of each.
func (s site) addPhrases(v *Vector, prefix, word string, own int) {
	c := s.code
	at := func(step int) string { return c.textAt(s.index + step) }
	v.addCount(prefix+" after one", c.phrases[[3]string{at(-1), word}]-own)
	v.addCount(prefix+" before one", c.phrases[[3]string{word, at(1)}]-own)
	v.addFlag(prefix+" after two", c.phrases[[3]string{at(-2), at(-1), word}] > own)
	v.addFlag(prefix+" between", c.phrases[[3]string{at(-1), word, at(1)}] > own)
	v.addFlag(prefix+" before two", c.phrases[[3]string{word, at(1), at(2)}] > own)
	v.addCount(prefix+" in file", len(c.places[word])-own)
}

// addLines looks for copies of the line. The model likes to repeat a line, and a programmer forgets to change one.
func (s site) addLines(v *Vector, r replacement) {
	c := s.code
	number := c.file.LineAt(s.Start)
	span := c.file.LineSpan(number)
	edited := c.file.Text[span.Start:r.Start] + r.Replacement + c.file.Text[min(r.End, span.End):span.End]
	for _, line := range []struct{ prefix, text string }{{"old", c.file.Slice(span)}, {"new", edited}} {
		copies := c.lines[strings.Trim(line.text, blanks)]
		isOther := func(other int) bool { return other != number }
		isNear := func(other int) bool { return isOther(other) && max(other-number, number-other) <= nearbyLines }
		v.addFlag(line.prefix+" line in file", slices.ContainsFunc(copies, isOther))
		v.addFlag(line.prefix+" line nearby", slices.ContainsFunc(copies, isNear))
	}
}

// addNames says how the function uses the two names.
func (s site) addNames(v *Vector, name string) {
	c := s.code
	span := c.file.LineSpan(c.file.LineAt(s.Start))
	lineFirst := c.indexAt(span.Start)
	lineEnd := c.indexAt(span.End)
	for _, word := range []struct {
		prefix, text string
		own          int
	}{{"old", s.text, 1}, {"new", name, 0}} {
		above := c.usesIn(word.text, s.first, s.index)
		below := c.usesIn(word.text, s.index+1, s.end)
		v.addCount(word.prefix+" above", above)
		v.addCount(word.prefix+" below", below)
		v.addFlag(word.prefix+" only below", above == 0 && below > 0)
		v.addFlag(word.prefix+" once above", above == 1 && below == 0)
		v.addFlag(word.prefix+" in line", c.usesIn(word.text, lineFirst, lineEnd) > word.own)
		v.addFlag(word.prefix+" rare", len(c.places[word.text]) == 1)
	}
	isCalled := func(word string) bool { return c.phrases[[3]string{word, "("}] > 0 }
	isMember := func(word string) bool { return c.phrases[[3]string{".", word}] > 0 }
	v.addFlag("call", c.textAt(s.index+1) == "(")
	v.addFlag("member", c.textAt(s.index-1) == ".")
	v.addFlag("starts line", lineFirst == s.index)
	v.addFlag("other use", isCalled(s.text) != isCalled(name) || isMember(s.text) != isMember(name))
	v.addFlag("other case", (s.text[0] < 'a') != (name[0] < 'a'))
	v.add("likeness", float64(likeness(s.text, name))/2)
}

// ReadUntil gives the offset up to which the model is to read the code with a candidate.
func (c Candidate) ReadUntil(w Window) int {
	following := w.tokensFrom(c.End)
	if len(following) == 0 {
		return c.End
	}
	return following[min(readTokens, len(following))-1].End
}

// AddReading takes the tokens of the code with the candidate, from the first that differs up to ReadUntil, placed in
// the edited window.
func (c *Candidate) AddReading(file *source.File, w Window, edited []score.Token) {
	if len(edited) == 0 {
		return
	}
	growth := len(c.Replacement) - c.Len()
	gainUntil := func(end int) float64 {
		old := w.tokensFrom(w.Start + edited[0].Start)
		return natsOf(tokensBefore(old, end)) - natsOf(tokensBefore(edited, end+growth-w.Start))
	}
	end := c.ReadUntil(w)
	own := gainUntil(c.End)
	line := gainUntil(min(file.LineSpan(file.LineAt(c.Start)).End, end))
	gain := gainUntil(end)
	c.Gain = gain
	v := &c.Features
	v.addNats("gain", gain)
	v.addNats("gain if any", max(gain, 0))
	v.addNats("own gain", own)
	v.addNats("gain in line", line-own)
	v.addNats("gain below", gain-line)
	v.addNats("loss after", min(gain-own, 0))
	v.addNats("new surprisal", natsOf(edited[:1]))
	// A name that is new to the window is costly to spell out. Its first token that differs holds the choice alone.
	choice := natsOf(
		tokensBefore(w.tokensFrom(w.Start+edited[0].Start), w.Start+edited[0].Start+1),
	) - natsOf(
		edited[:1],
	)
	v.addNats("gain without spelling", min(choice, own)+gain-own)
}
