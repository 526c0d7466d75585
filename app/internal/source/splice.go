package source

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Edit replaces a span of a file's Text.
type Edit struct {
	Span
	Replacement string
}

// Narrow leaves out what an edit keeps at both of its ends, in whole characters.
func (e Edit) Narrow(text string) Edit {
	for e.Len() > 0 && e.Replacement != "" {
		_, size := utf8.DecodeRuneInString(e.Replacement)
		if !strings.HasPrefix(text[e.Start:e.End], e.Replacement[:size]) {
			break
		}
		e.Start += size
		e.Replacement = e.Replacement[size:]
	}
	for e.Len() > 0 && e.Replacement != "" {
		_, size := utf8.DecodeLastRuneInString(e.Replacement)
		kept := len(e.Replacement) - size
		if !strings.HasSuffix(text[e.Start:e.End], e.Replacement[kept:]) {
			break
		}
		e.End -= size
		e.Replacement = e.Replacement[:kept]
	}
	return e
}

// Splice makes edits that lie apart in the file's own bytes. All other bytes stay as they are, and new text gets the
// file's encoding and the line ends of the place where it goes.
func Splice(content []byte, edits ...Edit) []byte {
	mark, encode := encodingOf(content)
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	var spliced []byte
	done := 0
	original := string(decoded)
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return a.Start - b.Start }) {
		start := originalOffset(original, edit.Start)
		end := originalOffset(original, edit.End)
		replacement := edit.Replacement
		if !strings.HasSuffix(original, "\n") && !strings.HasSuffix(original, "\r") && original != "" {
			// Text ends in a newline that the file lacks.
			if length := len(Decode(content)); edit.End == length {
				replacement = strings.TrimSuffix(replacement, "\n")
				if edit.Start == length {
					replacement = "\n" + replacement
				}
			}
		}
		from := mark + len(encode(original[:start]))
		to := mark + len(encode(original[:end]))
		spliced = slices.Concat(
			spliced,
			content[done:from],
			encode(strings.ReplaceAll(replacement, "\n", lineEndNear(original, start))),
		)
		done = min(to, len(content))
	}
	return append(spliced, content[done:]...)
}

const utf8BOM = "\xef\xbb\xbf"

// encodingOf gives the length of a file's byte order mark, and how to write text as it is written.
func encodingOf(content []byte) (mark int, encode func(string) []byte) {
	for prefix, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(content, []byte(prefix)) {
			return len(prefix), func(text string) []byte {
				// It replaces what it cannot write.
				encoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
				return encoded
			}
		}
	}
	if bytes.HasPrefix(content, []byte(utf8BOM)) {
		mark = len(utf8BOM)
	}
	return mark, func(text string) []byte { return []byte(text) }
}

// originalOffset finds an offset of Text in the text that still has its carriage returns.
func originalOffset(original string, offset int) int {
	at := 0
	for ; offset > 0 && at < len(original); at, offset = at+1, offset-1 {
		if strings.HasPrefix(original[at:], "\r\n") {
			at++
		}
	}
	return at
}

func lineEndNear(original string, offset int) string {
	next := strings.IndexByte(original[offset:], '\n') + offset
	if next < offset {
		next = strings.LastIndexByte(original, '\n')
	}
	switch {
	case next > 0 && original[next-1] == '\r':
		return "\r\n"
	case next < 0 && strings.Contains(original, "\r"):
		return "\r"
	}
	return "\n"
}
