package source

import (
	"strings"
	"testing"
)

func TestABufferCountsAsItsEditorDoes(t *testing.T) {
	const clean = "é = 1\n\tok = '😀é' > x \n"
	for name, c := range map[string]struct {
		text, lineEnd string
		mark          int
	}{
		"LF":      {clean, "\n", 0},
		"CRLF":    {strings.ReplaceAll(clean, "\n", "\r\n"), "\r\n", 0},
		"CR":      {strings.ReplaceAll(clean, "\n", "\r"), "\r", 0},
		"BOM":     {"\ufeff" + clean, "\n", 1},
		"unended": {strings.TrimSuffix(clean, "\n"), "\n", 0},
	} {
		b := NewBuffer("a.py", c.text)
		if first, second := b.RangeOfLine(
			1,
		), b.RangeOfLine(
			2,
		); first != (Range{Position{0, c.mark}, Position{0, c.mark + 5}}) ||
			second != (Range{Position{1, 1}, Position{1, 15}}) {
			t.Errorf("%s: the lines are %v and %v", name, first, second)
		}
		at := strings.Index(clean, ">")
		if place, text := b.Replacement(
			Edit{Span{at, at + 1}, "<="},
		); place != (Range{Position{1, 12}, Position{1, 13}}) ||
			text != "<=" {
			t.Errorf("%s: %v becomes %q", name, place, text)
		}
		if place, text := b.Replacement(
			Edit{Span{0, 0}, "a\n"},
		); place != (Range{Position{0, c.mark}, Position{0, c.mark}}) ||
			text != "a"+c.lineEnd {
			t.Errorf("%s: a new line is %q at %v", name, text, place)
		}
	}
}

func TestAnEditStaysInsideABufferWithNoLastNewline(t *testing.T) {
	b := NewBuffer("a.py", "a\r\nb")
	if place, text := b.Replacement(Edit{Span{4, 4}, "c\n"}); place != (Range{Position{1, 1}, Position{1, 1}}) ||
		text != "\r\nc" {
		t.Errorf("%q at %v", text, place)
	}
}

func TestASelectionOfWholeLinesCoversOnlyThose(t *testing.T) {
	for line, want := range map[int]bool{1: false, 2: true, 3: true, 4: false} {
		if (Range{Position{1, 0}, Position{3, 0}}).Covers(line) != want {
			t.Errorf("line %d: want %v", line, want)
		}
	}
}

func TestAStrayCarriageReturnEndsALineForTheEditor(t *testing.T) {
	b := NewBuffer("a.py", "# a\r# b\nx = 1\n")
	one := strings.Index(b.Text, "1")
	changed, _ := b.Replacement(Edit{Span{one, one + 1}, "2"})
	line := b.RangeOfLine(2)
	if changed.Start != (Position{2, 4}) || line != (Range{Position{2, 0}, Position{2, 5}}) || !b.Touches(changed, 2) {
		t.Errorf("the edit is at %v, and its line at %v", changed, line)
	}
}
