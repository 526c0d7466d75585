package exercise

import (
	"maps"
	"slices"
	"testing"
	"time"
)

func TestAHiddenFolderOfTheProjectIsNoClutter(t *testing.T) {
	given, folder := handout{".hooks/check.py": {[]byte("a = 1\n"), 0o644}}, t.TempDir()
	changed := handout{".hooks/check.py": {[]byte("a = 2\n"), 0o644}, ".idea/run.py": {[]byte("b = 1\n"), 0o644}}
	if err := changed.write(folder, time.Now()); err != nil {
		t.Fatal(err)
	}
	s, err := readSubmission(folder, given)
	if err != nil || !slices.Equal(slices.Collect(maps.Keys(s.changed)), []string{".hooks/check.py"}) || len(s.added) > 0 {
		t.Errorf("%+v, %v", s, err)
	}
	if reread, err := rereadHandout(folder); err != nil || string(reread[".hooks/check.py"].content) != "a = 2\n" {
		t.Errorf("%+v, %v", reread, err)
	}
}
