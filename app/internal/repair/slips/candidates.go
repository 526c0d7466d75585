package slips

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

const (
	// A lexeme is questioned only if it surprised the model by leastOwnNats, or the nextTokens did by leastNextNats.
	leastOwnNats, leastNextNats = 1, 5
	nextTokens                  = 3
	// mostFileNames bounds the names that are taken from outside the function, for each way of finding them.
	mostFileNames = 8
	// fewUses is how often a function names a variable that it defines, and then forgets.
	fewUses = 1
	// longestLine leaves out data and minified code.
	longestLine = 300
)

// families are the operators and words that are mistaken for each other, by the kind of slip.
var families = []struct {
	kind    string
	members []string
}{
	{"comparison", []string{"<", "<=", ">", ">=", "==", "!="}},
	{"comparison", []string{"===", "!=="}},
	{"logic", []string{"&&", "||"}},
	{"logic", []string{"and", "or"}},
	{"logic", []string{"&", "|"}},
	{"arithmetic", []string{"+", "-", "*", "/"}},
	{"arithmetic", []string{"=", "+=", "-=", "|="}},
	{"arithmetic", []string{"++", "--"}},
	{"arithmetic", []string{"<<", ">>"}},
	{"truth", []string{"true", "false"}},
	{"truth", []string{"True", "False"}},
	{"opposite", []string{"min", "max"}},
	{"opposite", []string{"any", "all"}},
	{"opposite", []string{"break", "continue"}},
}

// Candidate is another word or operator for one of the code.
type Candidate struct {
	source.Edit
	// Features are what the text and the model's first reading say of it, and then what [Candidate.AddReading] adds.
	Features Vector
	// Gain is how many nats likelier the code is with it, once the model has read that.
	Gain float64
}

// Window is a stretch of a file as the model read it.
type Window struct {
	// Start is where its context starts. Its Tokens, which follow that, are placed in the file.
	Start  int
	Tokens []score.Token
	// TextOf gives the text of one of the model's tokens.
	TextOf func(id int32) string
}

// tokensFrom gives the tokens from the first that ends after an offset.
func (w Window) tokensFrom(offset int) []score.Token {
	return w.Tokens[sort.Search(len(w.Tokens), func(i int) bool { return w.Tokens[i].End > offset }):]
}

// tokensBefore gives the tokens that start before an offset.
func tokensBefore(tokens []score.Token, offset int) []score.Token {
	return tokens[:sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= offset })]
}

// site is a lexeme that may be wrong.
type site struct {
	lexeme
	code  *Code
	index int
	// first and end bound the lexemes of its function.
	first, end int
	// tokens are the model's for it, and next those that follow.
	tokens, next []score.Token
	window       Window
}

// Candidates lists what might belong in place of each lexeme of a function's body that surprised the model.
func (c *Code) Candidates(w Window) (candidates []Candidate) {
	if len(w.Tokens) == 0 {
		return nil
	}
	end := c.indexAt(w.Tokens[len(w.Tokens)-1].End)
	for index := c.indexAt(w.Tokens[0].End); index < end; index++ {
		s, isQuestioned := c.siteAt(index, w)
		if !isQuestioned {
			continue
		}
		for _, other := range s.replacements() {
			candidates = append(candidates, Candidate{Edit: other.Edit, Features: s.features(other)})
		}
	}
	return candidates
}

func (c *Code) siteAt(index int, w Window) (s site, isQuestioned bool) {
	s = site{lexeme: c.lexemes[index], code: c, index: index, window: w}
	following := w.tokensFrom(s.Start)
	s.tokens = tokensBefore(following, s.End)
	count := len(s.tokens)
	s.next = following[count:min(count+nextTokens, len(following))]
	isSurprising := natsOf(s.tokens) >= leastOwnNats || natsOf(s.next) >= leastNextNats
	if count == 0 || !isSurprising || c.file.LineSpan(c.file.LineAt(s.Start)).Len() > longestLine {
		return s, false
	}
	function, isInFunction := c.functionAround(s.Span)
	s.first = c.indexAt(function.Start)
	s.end = c.indexAt(function.End)
	return s, isInFunction
}

func natsOf(tokens []score.Token) (nats float64) {
	for _, token := range tokens {
		nats += float64(token.Surprisal)
	}
	return nats
}

// replacement is an edit at a site, and the kind of slip that it would mend.
type replacement struct {
	source.Edit
	kind string
}

func (s site) replacements() (found []replacement) {
	add := func(kind string, texts ...string) {
		for _, text := range texts {
			isListed := slices.ContainsFunc(found, func(r replacement) bool { return r.Replacement == text })
			if text != s.text && !isListed {
				found = append(found, replacement{source.Edit{Span: s.Span, Replacement: text}, kind})
			}
		}
	}
	for _, family := range families {
		if slices.Contains(family.members, s.text) {
			add(family.kind, family.members...)
		}
	}
	number, err := strconv.Atoi(s.text)
	switch expected := strings.Trim(s.window.TextOf(s.tokens[0].Expected), blanks); {
	case err == nil:
		// Only its neighbours: the model prefers 0 and 1 to any limit or size that an author chose.
		add("number", strconv.Itoa(number+1), strconv.Itoa(max(number-1, 0)))
	case s.text == "!" || s.text == "not":
		whole := source.Span{Start: s.Start, End: s.code.lexemes[min(s.index+1, len(s.code.lexemes)-1)].Start}
		return []replacement{{source.Edit{Span: whole}, "negation"}}
	case !isName(s.text):
	case expected == "not":
		add("negation", "not "+s.text)
	case strings.HasSuffix(expected, "!"):
		add("negation", "!"+s.text)
	}
	if isName(s.text) {
		add("name", s.otherNames()...)
	}
	return found
}

// otherNames gives the names that the model expected here, those that are spelt alike, and those that the function
// hardly uses. The last two kinds must stand in such a place elsewhere.
func (s site) otherNames() (names []string) {
	c := s.code
	for _, token := range s.tokens {
		expected := strings.TrimLeft(s.window.TextOf(token.Expected), blanks)
		prefix := c.file.Text[s.Start:max(token.Start, s.Start)] + expected
		if !strings.HasPrefix(s.text, prefix) {
			starting := c.namesStarting(prefix)
			names = append(names, starting[:min(len(starting), mostFileNames)]...)
		}
	}
	fits := func(name string) bool {
		return c.phrases[[3]string{c.textAt(s.index - 1), name}] > 0 ||
			c.phrases[[3]string{name, c.textAt(s.index + 1)}] > 0
	}
	for _, other := range c.lexemes[max(s.first, s.index-nearbyLexemes):min(s.end, s.index+nearbyLexemes)] {
		if isName(other.text) && c.usesIn(other.text, s.first, s.end) <= fewUses && fits(other.text) {
			names = append(names, other.text)
		}
	}
	alike := 0
	for _, name := range c.names {
		if alike < mostFileNames && likeness(s.text, name) >= 2 && fits(name) {
			names = append(names, name)
			alike++
		}
	}
	return names
}
