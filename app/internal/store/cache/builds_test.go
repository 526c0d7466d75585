package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyUnusedBuildsAreCleared(t *testing.T) {
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	old, _ := Builds("/old")
	recent, _ := Builds("/recent")
	users := filepath.Join(filepath.Dir(old), "release")
	long := time.Now().Add(-keepBuildsFor - day)
	if err := errors.Join(
		os.Mkdir(users, 0o700),
		os.Chtimes(users, long, long),
		os.Chtimes(old, long, long),
	); err != nil {
		t.Fatal(err)
	}
	if own, err := Builds("/own"); err != nil || own == recent {
		t.Fatalf("got %s, %v", own, err)
	}
	if _, err := os.Stat(users); err != nil {
		t.Error(err)
	}
	_, oldErr := os.Stat(old)
	if _, err := os.Stat(recent); err != nil || oldErr == nil {
		t.Errorf("the recent one: %v; the old one: %v", err, oldErr)
	}
}
