package scan

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"bugmap/app/internal/source"
)

func windowsOf(text string, limit int) (*source.File, []window) {
	file := source.New("f", []byte(text))
	return file, cutLines(file, 1, file.LineCount(), limit)
}

func FuzzWindowsScoreAllCodeOnce(f *testing.F) {
	for _, seed := range []string{"x", strings.Repeat("same\n", 500), strings.Repeat("日本語", 300), strings.Repeat("\n", 400) + "\x80\x80\x80\x80", program(5)} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(200))
	}
	f.Fuzz(func(t *testing.T, text string, extra uint8) {
		if source.Decode([]byte(text)) == "" {
			t.Skip("empty files are never cut")
		}
		limit := 63 + int(extra)
		file, windows := windowsOf(text, limit)
		end := 0
		for _, w := range windows {
			start := w.Start + w.contextBytes
			if w.Len() > limit || w.contextBytes < 0 || start < end || !source.IsBlank(file.Text[end:start]) {
				t.Fatalf("window %v after offset %d", w, end)
			}
			if utf8.ValidString(file.Text) && !utf8.ValidString(file.Slice(w.Span)) {
				t.Fatalf("window %v splits a character", w)
			}
			end = w.End
		}
		if !source.IsBlank(file.Text[end:]) {
			t.Fatalf("windows end at %d of %d", end, len(file.Text))
		}
	})
}

func program(functions int) string {
	random := rand.New(rand.NewPCG(3, 3))
	var text strings.Builder
	for i := range functions {
		fmt.Fprintf(&text, "def f%d(x):\n", i)
		for line := range 1 + random.IntN(25) {
			fmt.Fprintf(&text, "    x = step_%d_%d(x, %d)\n", i, line, random.IntN(1000))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestAnEditChangesAboutOneWindow(t *testing.T) {
	const functions = 200
	text, known, changed := program(functions), map[string]bool{}, 0
	file, windows := windowsOf(text, windowBytes)
	for _, w := range windows {
		known[file.Slice(w.Span)] = true
		if !strings.HasPrefix(file.Slice(w.Span), "def ") {
			t.Errorf("a window starts inside a short function: %.30q", file.Slice(w.Span))
		}
	}
	for i := range functions {
		header := fmt.Sprintf("def f%d(x):\n", i)
		file, windows := windowsOf(strings.Replace(text, header, header+"    x += 1\n", 1), windowBytes)
		for _, w := range windows {
			if !known[file.Slice(w.Span)] {
				changed++
			}
		}
	}
	if changed > functions*3/2 {
		t.Errorf("%d edits changed %d windows", functions, changed)
	}
}

func TestAWindowInsideALongFunctionHasContext(t *testing.T) {
	_, windows := windowsOf("def f(x):\n"+strings.Repeat("    x = step(x)\n", 400), windowBytes)
	for i, w := range windows {
		if (w.contextBytes > 0) != (i > 0) {
			t.Errorf("window %d has %d bytes of context", i, w.contextBytes)
		}
	}
}
