package probe

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"
)

// termBuckets is how many hashes of terms a prior tells apart. Changing a term or its hash changes the format of probes.
const termBuckets = 1 << 14

// termsOf gives the sorted buckets of a line's terms: the shape of each word or symbol, each pair of shapes in a row,
// and the parts of each name. So `if (x == null)` has `name (`, `= =`, `if(` and `null` among them.
func termsOf(code string) []uint16 {
	words := joinStrings(splitWords(code))
	terms := make([]uint16, 0, 3*len(words)+1)
	previous := "start"
	for i, word := range words {
		shape := shapeOf(word)
		terms = append(terms, bucketOf("shape", shape), bucketOf(previous, shape))
		previous = shape
		if !isName(word) {
			continue
		}
		role := "used"
		if i+1 < len(words) && words[i+1] == "(" {
			role = "called"
		}
		for _, part := range partsOf(word) {
			terms = append(terms, bucketOf(role, strings.ToLower(part)))
		}
	}
	terms = append(terms, bucketOf(previous, "end"))
	slices.Sort(terms)
	return slices.Compact(terms)
}

// bucketOf is the FNV-1a hash of two words, folded into the buckets.
func bucketOf(first, second string) uint16 {
	hash := fnv.New32a()
	hash.Write([]byte(first))
	hash.Write([]byte(" "))
	hash.Write([]byte(second))
	sum := hash.Sum32()
	return uint16((sum ^ sum>>16) % termBuckets)
}

// joinStrings puts one word in the place of each quoted string, which says only what kind of text it holds.
func joinStrings(words []string) (joined []string) {
	for start := 0; start < len(words); start++ {
		end := closingQuote(words, start)
		if end < 0 {
			joined = append(joined, words[start])
			continue
		}
		joined = append(joined, kindOfString(words[start+1:end]))
		start = end
	}
	return joined
}

// closingQuote is -1 unless a string starts at the word, and ends on the line.
func closingQuote(words []string, start int) int {
	if quote := words[start]; quote != `"` && quote != "'" {
		return -1
	}
	for end := start + 1; end < len(words); end++ {
		switch words[end] {
		case words[start]:
			return end
		case `\`:
			end++
		}
	}
	return -1
}

func kindOfString(words []string) string {
	const wordsOfProse = 4
	switch {
	case len(words) == 0:
		return `"empty"`
	case slices.Contains(words, `\`) || slices.Contains(words, "%") || slices.Contains(words, "{"):
		return `"pattern"`
	case len(words) >= wordsOfProse:
		return `"prose"`
	case !slices.ContainsFunc(words, isName):
		return `"symbols"`
	}
	return `"word"`
}

func isName(word string) bool { return isWordByte(word[0]) && !isDigit(word[0]) }

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

// shapeOf keeps symbols, the kinds of string and the smallest numbers as they are.
func shapeOf(word string) string {
	switch {
	case isDigit(word[0]) && (len(word) > 1 || word[0] > '2'):
		return "number"
	case !isName(word):
		return word
	case !isUpper(word[0]):
		return "name"
	case word == strings.ToUpper(word):
		return "NAME"
	}
	return "Name"
}

// partsOf splits a name at underscores and digits, and where a capital follows a small letter.
func partsOf(name string) (parts []string) {
	start := 0
	for i := range len(name) + 1 {
		isSeparator := i == len(name) || name[i] == '_' || isDigit(name[i])
		if i > start && (isSeparator || isUpper(name[i]) && !isUpper(name[i-1])) {
			parts = append(parts, name[start:i])
			start = i
		}
		if isSeparator {
			start = i + 1
		}
	}
	return parts
}

func inverseRoot(count int) float32 { return float32(1 / math.Sqrt(float64(count))) }
