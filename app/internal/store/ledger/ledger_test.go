package ledger

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type item struct {
	Version int `json:"version"`
	N       int `json:"n"`
}

const three = "{\"version\":1,\"n\":0}\n{\"version\":1,\"n\":1}\n{\"version\":1,\"n\":2}\n"

func open(t *testing.T, content string) (*Ledger[item], error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ledger")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(path, func(item) error { return nil })
}

func TestALedgerThatIsCutAnywhereGrowsBackTheSame(t *testing.T) {
	for size := range len(three) {
		l, err := open(t, three[:size])
		if err != nil || len(l.Entries) != strings.Count(three[:size], "}") {
			t.Fatalf("%q: %v, %+v", three[:size], err, l)
		}
		for len(l.Entries) < 3 {
			if err := l.Add(item{1, len(l.Entries)}); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(l.path); strings.TrimSpace(string(got)) != strings.TrimSpace(three) {
			t.Errorf("from %q: %q", three[:size], got)
		}
	}
}

func TestALedgerThatAnEditorSavedIsWhole(t *testing.T) {
	if l, err := open(t, "\ufeff"+strings.ReplaceAll(three, "\n", "\r\n\r\n")); err != nil || len(l.Entries) != 3 {
		t.Errorf("%v, %+v", err, l)
	}
}

func TestAnotherKindOfFileIsRefused(t *testing.T) {
	if _, err := open(t, three+"my notes"); err == nil || !strings.Contains(err.Error(), "line 4") {
		t.Error(err)
	}
}

func TestASecondRunCannotOverwriteTheFirst(t *testing.T) {
	first, _ := open(t, three)
	second, _ := Open(first.path, func(item) error { return nil })
	if err := first.Add(item{1, 3}); err != nil {
		t.Fatal(err)
	}
	if err := second.Add(item{1, 4}); err == nil || !strings.Contains(err.Error(), "one run at a time") {
		t.Error(err)
	}
}
