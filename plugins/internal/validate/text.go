// Package validate checks what crosses the contract, in either direction, and makes a plugin's words safe to show.
// It may import sdk.
package validate

import (
	"regexp"
	"strings"
	"unicode"
)

// maxShownRunes caps a name or a message from a plugin.
const maxShownRunes = 300

// word is the form of every name that a plugin chooses. It is safe in a file name, a terminal and a report.
var word = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)

// IsWord reports whether name has the form of a plugin's name.
func IsWord(name string) bool { return word.MatchString(name) }

// Printable puts untrusted text on one line. What could steer a terminal or reorder the text becomes U+FFFD, and
// text that is too long is cut, with an ellipsis to show it.
func Printable(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxShownRunes {
		runes = append(runes[:maxShownRunes], '…')
	}
	for i, r := range runes {
		if !unicode.IsPrint(r) {
			runes[i] = unicode.ReplacementChar
		}
	}
	return string(runes)
}
