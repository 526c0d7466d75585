package diagnose

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
)

func TestAnEditUnderTheFloorStaysForALaterSearch(t *testing.T) {
	s := &suspect{file: &suspectFile{}, promise: 1}
	a := &Attempt{lines: []*suspect{s}, odds: 0.01}
	s.listed, s.queue = true, []*Attempt{a}
	c := &Case{suspects: []*suspect{s}, deadline: time.Now().Add(time.Hour)}
	early, _ := c.next(t.Context(), 0.1)
	if later, _ := c.next(t.Context(), 0); early != nil || later != a {
		t.Errorf("got %v, and then %v", early, later)
	}
}

func TestALargeFileIsToldOfAsOversized(t *testing.T) {
	c := newCase(testrun.Project{Root: t.TempDir()}, nil, Options{})
	if err := os.WriteFile(filepath.Join(c.Root(), "a.py"), []byte(strings.Repeat("x\n", source.SizeLimit)), 0o600); err != nil {
		t.Fatal(err)
	}
	if c.open(t.Context(), "a.py") != nil || !slices.Equal(c.Notes(), []string{"a.py is no suspect, as it is oversized."}) {
		t.Error(c.Notes())
	}
}
