package search

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file finds the lines of code that make a message which the report quotes.

var (
	// placeholder matches what a message does not show as it is written: the fields of each style of formatting, and escapes.
	placeholder = regexp.MustCompile(
		`[$#]?\{[^{}]*\}|%(?:\(\w+\)|\[\d\]|\d\$)?[-+#0-9.*]*(?:ll?|hh?|z)?[a-zA-Z%]|\\.`,
	)
)

// fixedParts gives the texts between the placeholders of a line's strings. It gives none if they are too short to be a
// message, as a key or a single word is.
func fixedParts(literals []string) (parts []string) {
	const leastLetters = 10
	for _, literal := range literals {
		for _, part := range placeholder.Split(literal[1:len(literal)-1], -1) {
			// People leave off a full stop, and so on, when they quote.
			if part := strings.TrimFunc(part, isNoLetter); part != "" {
				parts = append(parts, normalised(part))
			}
		}
	}
	whole := strings.Join(parts, " ")
	isSentence := slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, " ") }) ||
		unspacedScript.MatchString(whole) || len(parts) > 2
	if len(whole) < leastLetters || !isSentence {
		return nil
	}
	return parts
}

// normalised is the same for a message and its quotation, whatever their letter case and spacing.
func normalised(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(spaceOutScripts(text)), " "))
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

func hasInOrder(text string, parts []string) bool {
	for _, part := range parts {
		_, rest, isFound := strings.Cut(text, part)
		if !isFound {
			return false
		}
		text = rest
	}
	return true
}

// matchMessages shares each quoting line of the report among the units that can make it.
func (s *search) matchMessages() {
	r := s.result
	lines := s.issue.lines()
	for i, line := range lines {
		lines[i] = normalised(line)
	}
	whole := strings.Join(lines, "\n")
	makers := make([][]*unit, len(lines))
	for _, u := range r.units {
		for line, parts := range u.messages {
			if !hasInOrder(whole, parts) {
				continue
			}
			quoting := slices.IndexFunc(lines, func(text string) bool { return hasInOrder(text, parts) })
			if quoting >= 0 {
				r.quotedMessages[Place{u.document.Path, line}] = true
				makers[quoting] = slices.Compact(append(makers[quoting], u))
			}
		}
	}
	for i, units := range makers {
		for _, u := range units {
			certainty := 1 / math.Sqrt(float64(len(units)))
			mentions := &r.matchOf(u).Mentions
			mentions.Message = true
			mentions.Share = max(mentions.Share, certainty*s.issue.shareOf(lines[i]))
		}
	}
}
