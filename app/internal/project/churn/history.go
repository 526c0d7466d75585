// Package churn counts how often the code around each line has changed. It imports vcs, cache and source.
//
// Lines are identified by their text, so it needs no git blame, and uncommitted edits and moved lines do not confuse
// it.
package churn

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

const (
	// format is part of every key of the cache. Change it with anything here that affects a count.
	format = "churn/3"
	// maxCommits bounds the cost of a long history.
	maxCommits = 1000
	// maxChanges is the most files and folders that a counted commit may change. Larger ones are bulk edits, such as a
	// formatter's.
	maxChanges = 50
	// sizeLimit is the size in bytes above which a version of a file is not compared.
	sizeLimit = 512 << 10
	// subjectLimit is how many bytes of a commit's subject are kept.
	subjectLimit = 200
)

// Revision is one commit's change to a file, as the ids of two blobs. Before is empty if it adds the file.
type Revision struct{ Before, After string }

// Commit has the revisions of files by their paths from the top of the repository. A bulk edit has none.
type Commit struct {
	ID, Subject string
	Revisions   map[string]Revision
}

// index is the commits that count. A file's versions are compared only when it is asked for.
type index struct {
	// Commits has the latest first.
	Commits []Commit
	// IsCut means that a shallow clone ended the walk.
	IsCut bool
}

// History is the latest commits up to one. A nil History has none. It is for one goroutine at a time.
type History struct {
	// Latest is the id of that commit.
	Latest string
	index
	// byPath has the ages of the commits that changed each file, but for one that added it.
	byPath     map[string][]int
	byFolder   map[string]*folder
	isFix      []bool // by age
	repository *vcs.Repository
	store      *cache.Store
	notice     func(string)
	hasFailed  bool
}

// Read lists the changes of a commit and of those before it, and of no other. The store may be nil.
// Closing the History closes the repository.
func Read(
	ctx context.Context,
	repository *vcs.Repository,
	latest string,
	store *cache.Store,
	notice func(string),
) (h *History, err error) {
	h = &History{Latest: latest, repository: repository, store: store, notice: notice}
	h.index, err = cache.Remember(
		store,
		cache.KeyOf(format, "index", latest, repository.ShallowBoundary()),
		func() (index, error) { return h.walk(ctx) },
	)
	if err != nil {
		return nil, err
	}
	h.indexPaths()
	if h.IsCut {
		notice("the clone is shallow, so the ranking has only part of its history, or none")
	}
	return h, nil
}

// UpTo reads the history of the repository that holds a folder, which may be "", up to a revision such as HEAD. It is
// nil if there is none, and also, with a notice, if it cannot be read: that does not stop a scan.
func UpTo(ctx context.Context, folder, revision string, store *cache.Store, notice func(string)) *History {
	if folder == "" {
		return nil
	}
	history, err := readUpTo(ctx, folder, revision, store, notice)
	hasNone := errors.Is(err, vcs.ErrNoRepository) || errors.Is(err, vcs.ErrNoCommits)
	if err != nil && ctx.Err() == nil && !hasNone {
		notice(fmt.Sprintf("ranking without history: %v", err))
	}
	return history
}

func readUpTo(
	ctx context.Context,
	folder, revision string,
	store *cache.Store,
	notice func(string),
) (history *History, err error) {
	repository, err := vcs.OpenRepository(folder)
	if err != nil {
		return nil, err
	}
	latest, err := repository.Resolve(revision)
	if err == nil {
		history, err = Read(ctx, repository, latest, store, notice)
	}
	if err != nil {
		return nil, errors.Join(err, repository.Close())
	}
	return history, nil
}

func (h *History) walk(ctx context.Context) (index, error) {
	var found index
	err := h.repository.Walk(ctx, h.Latest, func(commit vcs.Commit) (bool, error) {
		changed, err := cache.Remember(
			h.store,
			cache.KeyOf(format, "commit", commit.ID),
			func() (map[string]Revision, error) { return revisionsOf(ctx, commit) },
		)
		if err != nil {
			return false, err
		}
		subject := commit.Subject[:min(len(commit.Subject), subjectLimit)]
		found.Commits = append(found.Commits, Commit{commit.ID, strings.Clone(subject), changed})
		return len(found.Commits) < maxCommits, nil
	})
	found.IsCut = errors.Is(err, vcs.ErrShallow)
	if found.IsCut {
		return found, nil
	}
	return found, err
}

func revisionsOf(ctx context.Context, commit vcs.Commit) (map[string]Revision, error) {
	changes, err := commit.ChangesUpTo(ctx, maxChanges)
	revisions := map[string]Revision{}
	if errors.Is(err, vcs.ErrTooManyChanges) {
		return revisions, nil
	}
	for _, change := range changes {
		if before, after := change.Blobs(); after != "" && before != after {
			revisions[change.Path] = Revision{before, after}
		}
	}
	return revisions, err
}

// Close closes the repository.
func (h *History) Close() {
	if h != nil {
		_ = h.repository.Close() // it was only read
	}
}

// Of gives the churn of a file, whose name is its path from the top of the repository.
func (h *History) Of(name string, file *source.File) Changes {
	if h == nil || len(h.byPath[name]) == 0 {
		return Changes{}
	}
	var revisions []Revision
	for _, age := range h.byPath[name] {
		revisions = append(revisions, h.Commits[age].Revisions[name])
	}
	return changesOf(file, h.compareOnce(revisions, file.Path), h.byPath[name])
}

// LinesNear gives the lines of a file that stood at or near the changes of one of its revisions.
func (h *History) LinesNear(r Revision, file *source.File) []int {
	if r.Before == "" {
		return nil
	}
	return changesOf(file, h.compareOnce([]Revision{r}, file.Path), []int{0}).changedLines()
}

// Top is the folder that the paths of revisions start from.
func (h *History) Top() string { return h.repository.Top }

// compareOnce is compare, by way of the cache. It gives nothing if a version cannot be read.
func (h *History) compareOnce(revisions []Revision, path string) [][]uint32 {
	near, err := cache.Remember(
		h.store,
		cache.KeyOf(format, "file", fmt.Sprint(revisions)),
		func() ([][]uint32, error) { return h.compare(revisions) },
	)
	h.reportFailure(path, err)
	return near
}

// reportFailure tells of the first error, unless that is nil.
func (h *History) reportFailure(path string, err error) {
	if err == nil || h.hasFailed {
		return
	}
	h.hasFailed = true
	const message = "%s, and any other file whose old versions cannot be read, is ranked without its history: %v"
	h.notice(fmt.Sprintf(message, path, err))
}

// compare gives the lines near each revision's changes.
func (h *History) compare(revisions []Revision) ([][]uint32, error) {
	near := make([][]uint32, len(revisions))
	var lastID string
	var lastLines []uint32
	read := func(id string) ([]uint32, error) { // one revision's Before is mostly the next one's After
		if id == lastID {
			return lastLines, nil
		}
		text, err := h.repository.Blob(id, sizeLimit)
		lastID = id
		lastLines = hashLines(source.Decode([]byte(text)))
		return lastLines, err
	}
	for i, r := range revisions {
		after, afterErr := read(r.After)
		before, beforeErr := read(r.Before)
		if err := errors.Join(afterErr, beforeErr); err != nil {
			return nil, err
		}
		if len(before) > 0 {
			near[i] = nearChanges(before, after)
		}
	}
	return near, nil
}
