package probe

import (
	"math"
	"slices"
	"strings"
)

// Features are plain numbers of about unit size. Changing one changes the format of probes.

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func logCount[T int | float32](count T) float32 { return float32(math.Log1p(float64(max(count, 0)))) }

func chance(nats float32) float32 { return float32(math.Exp(-float64(max(nats, 0)))) }

// gap is how much likelier the reader thought another token.
func (t Token) gap() float32 { return min(t.Surprisal-t.ExpectedSurprisal, 16) }

// contradiction is the gap, where the reader was sure of that other token.
func (t Token) contradiction() float32 { return t.gap() * chance(t.ExpectedSurprisal) }

func appendTokenFeatures(values []float32, lines []Line, tokens []Token, read bool) []float32 {
	total := map[int32]int{}
	seen := map[int32]int{}
	for _, token := range tokens {
		total[token.ID]++
	}
	for _, line := range lines {
		for i, t := range tokens[:line.Tokens] {
			before := seen[t.ID]
			seen[t.ID]++
			values = append(
				values,
				flag(i == 0),
				flag(i == line.Tokens-1),
				flag(before == 0),
				flag(seen[t.ID] == total[t.ID]),
				logCount(total[t.ID])-1,
			)
			missed := t.Expected != t.ID
			predicted := [...]float32{
				1,
				min(t.Surprisal, 20) / 4,
				logCount(t.Surprisal),
				chance(t.Surprisal),
				t.Entropy / 2,
				t.gap() / 3,
				t.contradiction() / 2,
				chance(t.ExpectedSurprisal),
				flag(missed),
				flag(missed && seen[t.Expected] > 0),
				flag(before > 0) * t.gap() / 3,
			}
			if !read {
				clear(predicted[:])
			}
			values = append(values, predicted[:]...)
		}
		tokens = tokens[line.Tokens:]
	}
	return values
}

// A line's features are those of its text, and then those of the reader's predictions.
const (
	textFeatureCount = 54
	lineFeatureCount = textFeatureCount + 9
)

func (p Passage) appendLineFeatures(values []float32) []float32 {
	for lines, tokens := range p.byStretch() {
		values = appendLineFeatures(values, lines, tokens, !p.IsUnread)
	}
	return values
}

func appendLineFeatures(values []float32, lines []Line, tokens []Token, read bool) []float32 {
	text := wordsOf(lines)
	surprise := surprisesOf(lines, tokens)
	for i, line := range lines {
		values = text.appendFeatures(appendPlace(values, line), i)
		start := len(values)
		for _, measure := range surprise {
			values = appendRelativeRank(append(values, logCount(measure[i])/2), measure, i)
		}
		if !read {
			clear(values[start:])
		}
	}
	return values
}

var statementKinds = []string{"simple", "branch", "loop", "case", "exit", "definition"}

func appendPlace(values []float32, line Line) []float32 {
	for _, kind := range statementKinds {
		values = append(values, flag(line.Statement == kind))
	}
	for distance := range 3 {
		values = append(values, flag(line.Before == distance), flag(line.After == distance))
	}
	return append(
		values,
		logCount(line.Before)/2,
		logCount(line.After)/2,
		float32(line.Before)/float32(1+line.Before+line.After),
		logCount(line.Before+line.After)-2,
		logCount(line.Depth),
		flag(line.Depth == 1),
		flag(line.Entering > 0),
		logCount(-line.Entering),
		flag(line.Leaving > 0),
		logCount(-line.Leaving),
		flag(line.InFunction),
		flag(line.Signature),
		flag(line.AfterSignature),
		flag(line.OpensBlock),
		flag(line.AfterBlank),
		flag(line.AfterComment),
		flag(line.HasComment),
		logCount(line.Tokens)-2,
		logCount(len(line.Code))-3,
	)
}

// surprisesOf gives three measures of each line: its summed surprisal, its widest gap and its worst contradiction.
func surprisesOf(lines []Line, tokens []Token) (measures [3][]float32) {
	for _, line := range lines {
		var sum, gap, contradiction float32
		for _, t := range tokens[:line.Tokens] {
			sum, gap, contradiction = sum+t.Surprisal, max(gap, t.gap()), max(contradiction, t.contradiction())
		}
		// A signature is always new to the reader, and would outscore the body.
		for i, measure := range []float32{sum, gap, contradiction} {
			measures[i] = append(measures[i], measure*flag(!line.Signature))
		}
		tokens = tokens[line.Tokens:]
	}
	return measures
}

// appendRelativeRank compares a line's measure with those of the lines near it.
func appendRelativeRank(values, measures []float32, index int) []float32 {
	above := 0
	highest := float32(1e-3)
	for _, other := range near(measures, index) {
		above += int(flag(other > measures[index]))
		highest = max(highest, other)
	}
	return append(values, measures[index]/highest, 1/float32(1+above))
}

func near[T any](items []T, index int) []T {
	return items[max(index-FarLines, 0):min(index+FarLines+1, len(items))]
}

// lineWords is the words and symbols of a stretch.
type lineWords struct {
	lines   []Line
	words   [][]string
	sets    [][]int // of each line, the ids of its words in order
	lengths []float32
	uses    map[string]*use
}

// use is where a word occurs.
type use struct{ id, count, firstLine, secondLine, lastLine int }

func wordsOf(lines []Line) lineWords {
	w := lineWords{lines: lines, uses: map[string]*use{}}
	for i, line := range lines {
		words := splitWords(line.Code)
		ids := []int{}
		for _, word := range words {
			u := w.uses[word]
			if u == nil {
				u = &use{id: len(w.uses), firstLine: i, secondLine: -1}
				w.uses[word] = u
			}
			if u.secondLine < 0 && i > u.firstLine {
				u.secondLine = i
			}
			u.count++
			u.lastLine = i
			ids = append(ids, u.id)
		}
		slices.Sort(ids)
		w.words = append(w.words, words)
		w.sets = append(w.sets, slices.Compact(ids))
		w.lengths = append(w.lengths, float32(len(words))*flag(!line.Signature))
	}
	return w
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// splitWords gives runs of letters and digits, and every other symbol alone.
func splitWords(code string) (words []string) {
	for start := 0; start < len(code); {
		end := start + 1
		for isWordByte(code[start]) && end < len(code) && isWordByte(code[end]) {
			end++
		}
		if code[start] > ' ' {
			words = append(words, code[start:end])
		}
		start = end
	}
	return words
}

// marks are counted in every line. They mean much the same in most languages.
var marks = [][]string{
	{"("},
	{"."},
	{","},
	{"["},
	{`"`, "'"},
	{"==", "!="},
	{" < ", " > ", "<=", ">="},
	{"&&", "||", " and ", " or "},
	{" = "},
	{"+", " - ", " * ", " / ", "%"},
}

func (w lineWords) appendFeatures(values []float32, index int) []float32 {
	var names, numbers, lone, introduced, retired, parameters, firstParameters int
	for _, word := range w.words[index] {
		switch u := w.uses[word]; {
		case isDigit(word[0]):
			numbers++
		case isWordByte(word[0]):
			isParameter := w.lines[u.firstLine].Signature && u.firstLine != index
			names++
			lone += int(flag(u.count == 1))
			introduced += int(flag(u.firstLine == index && u.lastLine > index))
			retired += int(flag(u.lastLine == index && u.firstLine < index))
			parameters += int(flag(isParameter))
			firstParameters += int(flag(isParameter && u.secondLine == index))
		}
	}
	values = appendRelativeRank(
		append(values, logCount(len(w.words[index]))-2, flag(names+numbers == 0)),
		w.lengths,
		index,
	)
	for _, count := range []int{names, numbers, lone, introduced, retired, parameters, firstParameters} {
		values = append(values, logCount(count))
	}
	for _, spellings := range marks {
		count := 0
		for _, mark := range spellings {
			count += strings.Count(w.lines[index].Code, mark)
		}
		values = append(values, logCount(count))
	}

	copies := -1
	similarity := float32(0)
	for _, other := range near(w.sets, index) {
		if shared := sharedCount(w.sets[index], other); shared == len(other) && shared == len(w.sets[index]) {
			copies++
		} else {
			similarity = max(similarity, float32(shared)/float32(len(other)+len(w.sets[index])-shared))
		}
	}
	return append(values, logCount(copies), similarity)
}

// sharedCount takes two sorted sets.
func sharedCount(a, b []int) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a = a[1:]
			b = b[1:]
			count++
		}
	}
	return count
}
