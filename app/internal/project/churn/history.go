// Package churn counts how often the code around each line has changed. It imports vcs, cache and source.
//
// Lines are identified by their text, so it needs no git blame, and uncommitted edits and moved lines do not confuse
// it.
package churn

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

const (
	// format is part of every key of the cache. Change it with anything here that affects a count.
	format = "churn/1"
	// maxCommits bounds the cost of a long history.
	maxCommits = 1000
	// maxChanges is the most files and folders that a counted commit may change. Larger ones are bulk edits, such as a
	// formatter's.
	maxChanges = 50
	// sizeLimit is the size in bytes above which a version of a file is not compared.
	sizeLimit = 512 << 10
)

// revision is one commit's change to a file, as the ids of two blobs.
type revision struct{ Before, After string }

// index is the commits that count. A file's versions are compared only when it is asked for.
type index struct {
	Commits int
	// IsCut means that a shallow clone ended the walk.
	IsCut  bool
	ByPath map[string][]revision
}

// History is the latest commits up to one. A nil History has none. It is for one goroutine at a time.
type History struct {
	// Latest is the id of that commit.
	Latest string
	index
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
	if h.IsCut {
		notice("the clone is shallow, so the ranking has only part of its history, or none")
	}
	return h, nil
}

// OfHead reads the history of the repository at top, which may be "". It is nil if there is none, and also, with a
// notice, if it cannot be read: that does not stop a scan.
func OfHead(ctx context.Context, top string, store *cache.Store, notice func(string)) *History {
	if top == "" {
		return nil
	}
	history, err := readHead(ctx, top, store, notice)
	if err != nil && ctx.Err() == nil && !errors.Is(err, vcs.ErrNoCommits) {
		notice(fmt.Sprintf("ranking without history: %v", err))
	}
	return history
}

func readHead(ctx context.Context, top string, store *cache.Store, notice func(string)) (history *History, err error) {
	repository, err := vcs.OpenRepository(top)
	if err != nil {
		return nil, err
	}
	head, err := repository.Resolve("HEAD")
	if err == nil {
		history, err = Read(ctx, repository, head, store, notice)
	}
	if err != nil {
		return nil, errors.Join(err, repository.Close())
	}
	return history, nil
}

func (h *History) walk(ctx context.Context) (index, error) {
	found := index{ByPath: map[string][]revision{}}
	err := h.repository.Walk(ctx, h.Latest, func(commit vcs.Commit) (bool, error) {
		changed, err := cache.Remember(
			h.store,
			cache.KeyOf(format, "commit", commit.ID),
			func() (map[string]revision, error) { return revisionsOf(ctx, commit) },
		)
		if err != nil {
			return false, err
		}
		for path, r := range changed {
			found.ByPath[path] = append(found.ByPath[path], r)
		}
		found.Commits++
		return found.Commits < maxCommits, nil
	})
	found.IsCut = errors.Is(err, vcs.ErrShallow)
	if found.IsCut {
		return found, nil
	}
	return found, err
}

func revisionsOf(ctx context.Context, commit vcs.Commit) (map[string]revision, error) {
	changes, err := commit.ChangesUpTo(ctx, maxChanges)
	revisions := map[string]revision{}
	if errors.Is(err, vcs.ErrTooManyChanges) {
		return revisions, nil
	}
	for _, change := range changes {
		if before, after := change.Blobs(); before != "" && after != "" && before != after {
			revisions[change.Path] = revision{before, after}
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
func (h *History) Of(name string, file *source.File) Counts {
	if h == nil || len(h.ByPath[name]) == 0 {
		return nil
	}
	revisions := h.ByPath[name]
	near, err := cache.Remember(
		h.store,
		cache.KeyOf(format, "file", fmt.Sprint(revisions)),
		func() ([]uint32, error) { return h.compare(revisions) },
	)
	if err != nil && !h.hasFailed {
		h.hasFailed = true
		h.notice(
			fmt.Sprintf(
				"%s, and any other file whose old versions cannot be read, is ranked without its history: %v",
				file.Path,
				err,
			),
		)
	}
	return countsOf(file, near)
}

// compare gives the lines near each revision's changes, one list after another.
func (h *History) compare(revisions []revision) (near []uint32, err error) {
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
	for _, r := range revisions {
		after, afterErr := read(r.After)
		before, beforeErr := read(r.Before)
		if err := errors.Join(afterErr, beforeErr); err != nil {
			return nil, err
		}
		if len(before) > 0 {
			near = append(near, nearChanges(before, after)...)
		}
	}
	return near, nil
}
