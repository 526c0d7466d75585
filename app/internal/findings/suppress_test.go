package findings

import (
	"slices"
	"testing"

	"bugmap/app/internal/source"
)

func TestSuppressionsInALanguageThatNoPluginKnows(t *testing.T) {
	for text, want := range map[string][]suppression{
		"x = 1 -- bugmap:ignore a constant\n":           {{1, 1, "a constant"}},
		"/* BugMap: ignore - by design */\r\nx;\r\n":    {{1, 2, "by design"}},
		"<!-- bugmap:ignore: old markup -->\n<p>\n":     {{1, 2, "old markup"}},
		"x = 1 ! bugmap:ignore in Fortran\n":            {{1, 1, "in Fortran"}},
		"' bugmap:ignore in Basic\nx = 1\n":             {{1, 2, "in Basic"}},
		"/* bugmap:ignore */\nx;\n":                     {{1, 2, ""}},
		"# bugmap:ignore nothing follows\n\nx\n":        {{1, 0, "nothing follows"}},
		"# bugmap:ignored, and see bugmap:ignore\nx;\n": nil,
	} {
		if got := suppressionsOf(source.New("a", []byte(text)), nil); !slices.Equal(got, want) {
			t.Errorf("%q: want %v, got %v", text, want, got)
		}
	}
}

func FuzzSuppressions(f *testing.F) {
	f.Add("x // bugmap:ignore why\n#bugmap:ignore")
	f.Fuzz(func(t *testing.T, text string) {
		file := source.New("a", []byte(text))
		for _, s := range suppressionsOf(file, nil) {
			if s.Line < 1 || max(s.Line, s.Target) > file.LineCount() {
				t.Errorf("%v in %d lines", s, file.LineCount())
			}
		}
	})
}
