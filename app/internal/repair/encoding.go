package repair

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A file in Latin-1 or the like has stray bytes, which are not UTF-8. A writer is sent U+FFFD for each, and copies that.

// wordBeyondASCII matches stray bytes too.
var wordBeyondASCII = regexp.MustCompile(`\w*[^\x00-\x7f][\w\x{80}-\x{10ffff}]*`)

// withStrayBytes gives the words of a reply the bytes that they have in the original code, unless two were sent alike.
func withStrayBytes(reply, original string) string {
	if utf8.ValidString(original) {
		return reply
	}
	originals := map[string]string{}
	for _, word := range wordBeyondASCII.FindAllString(original, -1) {
		sent := string([]rune(word))
		if earlier, isKnown := originals[sent]; isKnown && earlier != word {
			word = sent
		}
		originals[sent] = word
	}
	return wordBeyondASCII.ReplaceAllStringFunc(reply, func(word string) string {
		if original, isKnown := originals[word]; isKnown {
			return original
		}
		return word
	})
}

// mixesEncodings reports whether a change adds characters in UTF-8 to a text that has stray bytes.
func mixesEncodings(before, after string) bool {
	extraBytes := func(text string) int {
		valid := strings.ToValidUTF8(text, "")
		return len(valid) - utf8.RuneCountInString(valid)
	}
	return !utf8.ValidString(before) && extraBytes(after) > extraBytes(before)
}
