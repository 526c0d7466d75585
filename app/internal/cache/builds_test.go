package cache

import (
	"os"
	"testing"
	"time"
)

func TestOnlyUnusedBuildsAreCleared(t *testing.T) {
	t.Setenv("BUGMAP_CACHE", t.TempDir())
	old, _ := Builds("/old")
	recent, _ := Builds("/recent")
	if err := os.Chtimes(old, time.Time{}, time.Now().Add(-keepBuildsFor-day)); err != nil {
		t.Fatal(err)
	}
	if own, err := Builds("/own"); err != nil || own == recent {
		t.Fatalf("got %s, %v", own, err)
	}
	_, oldErr := os.Stat(old)
	if _, err := os.Stat(recent); err != nil || oldErr == nil {
		t.Errorf("the recent one: %v; the old one: %v", err, oldErr)
	}
}
