package source

import (
	"strings"
	"testing"
)

func TestSpliceKeepsHowAFileWasSaved(t *testing.T) {
	for _, c := range []struct{ name, content, old, new, want string }{
		{"LF", "a\nb\nc\n", "b\n", "x\ny\n", "a\nx\ny\nc\n"},
		{"CRLF", "a\r\nb\r\nc\r\n", "b\n", "x\ny\n", "a\r\nx\r\ny\r\nc\r\n"},
		{"up to a CRLF", "a\r\nb\r\n", "b", "x", "a\r\nx\r\n"},
		{"mixed line ends", "a\nb\r\nc\n", "b", "x\ny", "a\nx\r\ny\r\nc\n"},
		{"CR", "a\rb\r", "b\n", "x\ny\n", "a\rx\ry\r"},
		{"no last newline", "a\nb", "b\n", "x\n", "a\nx"},
		{"a mark", utf8BOM + "a\nb\n", "a", "é", utf8BOM + "é\nb\n"},
		{"Latin-1", "\xe9\xe9\nb\n", "b", "x", "\xe9\xe9\nx\n"},
		{"a mark and a stray byte", utf8BOM + "\xe9 a\nb\n", "b", "x", utf8BOM + "\xe9 a\nx\n"},
		{"UTF-16LE", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", "b", "x\ny", "\xff\xfe\xe9\x00\r\x00\n\x00x\x00\r\x00\n\x00y\x00"},
		{"UTF-16BE", "\xfe\xff\x00a\x00b\x00\n", "b", "x", "\xfe\xff\x00a\x00x\x00\n"},
	} {
		start := strings.Index(Decode([]byte(c.content)), c.old)
		if got := Splice([]byte(c.content), Edit{Span{start, start + len(c.old)}, c.new}); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSpliceMakesSeveralEdits(t *testing.T) {
	got := Splice([]byte("a\r\nb"), Edit{Span{4, 4}, "c\n"}, Edit{Span{0, 1}, "xx"})
	if want := "xx\r\nb\r\nc"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNarrowKeepsCharactersWhole(t *testing.T) {
	if got, want := (Edit{Span{0, 5}, "f(è)"}).Narrow("f(é)"), (Edit{Span{2, 4}, "è"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
