package conformance

import (
	"context"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"bugmap/plugins/sdk"
)

// countsBytes widens a letter in the first comment. Whatever follows must move by as many bytes as were added, which
// it does not in a plugin that counts characters or UTF-16 units.
func (s subject) countsBytes(ctx context.Context) error {
	outline, err := s.outline(ctx)
	if err != nil {
		return err
	}
	before := boundaries(outline)
	for _, at := range before {
		if utf8.Valid(s.text) && at < len(s.text) && !utf8.RuneStart(s.text[at]) {
			return fmt.Errorf("a span splits the character at byte %d", at)
		}
	}
	letter := s.lastLetterOfFirstComment(outline)
	if letter < 0 {
		return nil
	}
	const wide = "𝛑"
	widened, err := s.plugin.Outline(ctx, slices.Concat(s.text[:letter], []byte(wide), s.text[letter+1:]))
	if err != nil {
		return err
	}
	for i, at := range before {
		if at > letter {
			before[i] += len(wide) - 1
		}
	}
	if !slices.Equal(before, boundaries(widened)) {
		return fmt.Errorf("with %s for the letter at byte %d, later spans do not move by %d", wide, letter, len(wide)-1)
	}
	return nil
}

func (s subject) lastLetterOfFirstComment(outline *sdk.Outline) int {
	if len(outline.Comments) > 0 {
		for at := outline.Comments[0].End - 1; at >= outline.Comments[0].Start; at-- {
			if s.text[at] < utf8.RuneSelf && unicode.IsLetter(rune(s.text[at])) {
				return at
			}
		}
	}
	return -1
}

func boundaries(outline *sdk.Outline) (offsets []int) {
	spans := slices.Concat(outline.Blocks, outline.Comments, outline.Docstrings, outline.Tests)
	for _, function := range outline.Functions {
		spans = append(spans, function.Span, function.Signature, function.Body)
	}
	for _, statement := range outline.Statements {
		spans = append(spans, statement.Span)
	}
	for _, span := range spans {
		offsets = append(offsets, span.Start, span.End)
	}
	return offsets
}
