package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"bugmap/app/internal/score"
)

// isUnsafe matches what a terminal would interpret, or use to reorder or break a line.
func isUnsafe(r rune) bool {
	if ' ' <= r && r <= '~' { // fast path: a large report has millions of characters
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}

// Plain makes untrusted text safe for one line of a terminal. Control characters and stray bytes
// become visible escapes, and tabs become spaces.
func Plain(text string) string {
	var plain strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			plain.WriteString("    ")
		case size == 1 && (r == utf8.RuneError || isUnsafe(r)):
			fmt.Fprintf(&plain, `\x%02x`, text[0])
		case isUnsafe(r):
			fmt.Fprintf(&plain, `\u%04x`, r)
		default:
			plain.WriteRune(r)
		}
		text = text[size:]
	}
	return plain.String()
}

// PlainLines is Plain for many lines. It keeps the line ends between them, as LF.
func PlainLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Plain(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// Cut shortens text that has been made plain to some bytes, and marks the cut.
func Cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// PlainSlip gives a copy of a slip, or nil, whose texts are safe to show.
func PlainSlip(slip *score.Slip) *score.Slip {
	if slip == nil {
		return nil
	}
	shown := *slip
	shown.Old = Plain(slip.Old)
	shown.New = Plain(slip.New)
	shown.Preview = Plain(slip.Preview)
	return &shown
}
