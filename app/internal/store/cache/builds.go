package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// keepBuildsFor is shorter than keepFor, as one project's builds can take hundreds of megabytes.
const keepBuildsFor = 14 * day

// buildsName matches only bugmap's own entries, so that nothing else in BUGMAP_CACHE is deleted.
var buildsName = regexp.MustCompile(`^[0-9a-f]{24}$`)

// Builds gives the folder for a project's compilers to cache in, and clears away those of projects long unused.
// Each project has its own, as its tests can write there.
func Builds(root string) (string, error) {
	folder, err := Folder()
	if err != nil {
		return "", err
	}
	all := filepath.Join(folder, "builds")
	own := filepath.Join(all, fmt.Sprintf("%.12x", KeyOf(root)))
	now := time.Now()
	if err := os.MkdirAll(own, 0o700); err != nil {
		return "", err
	}
	_ = os.Chtimes(own, now, now) // at worst it is cleared early
	entries, _ := os.ReadDir(all)
	for _, entry := range entries {
		other := filepath.Join(all, entry.Name())
		if other != own && buildsName.MatchString(entry.Name()) &&
			olderThan(other, keepBuildsFor) {
			_ = os.RemoveAll(other) // the next run tries again
		}
	}
	return own, nil
}
