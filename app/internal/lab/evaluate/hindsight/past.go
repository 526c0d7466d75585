// Package hindsight measures the ranking of a whole project: it scans an old commit, and counts the faults that later
// commits fixed. It imports evaluate, corpus, stats, scan and the packages below scan.
package hindsight

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
)

// Past is a project as it was, and what was wrong with it.
type Past struct {
	repository  *vcs.Repository
	commit, end string
	listing     project.Listing
	// leftOut counts the source files that are tests, generated, vendored, or of a kind that a scan skips.
	leftOut int
	faults  corpus.Faults
}

// Open reads some paths of a clone as they were at a revision, from git's objects, and finds the fixes since.
func Open(
	ctx context.Context,
	revision string,
	paths []string,
	host *plugins.Host,
	store *cache.Store,
	progress func(found int),
	notice func(message string),
) (_ *Past, err error) {
	p := &Past{}
	if p.repository, err = vcs.OpenRepository(paths[0]); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if err := p.repository.CheckOldTextMayBeShown(); err != nil {
		return nil, err
	}
	if p.end, err = p.repository.Resolve("HEAD"); err != nil {
		return nil, err
	}
	if p.commit, err = p.repository.Resolve(revision); err != nil {
		return nil, err
	}
	files, err := p.read(paths, host)
	if err != nil {
		return nil, err
	}
	p.faults, err = corpus.LaterFaults(ctx, p.repository, p.commit, files, host, store, progress, notice)
	switch {
	case errors.Is(err, vcs.ErrShallow):
		return nil, errors.New(
			"--audit needs the whole history, and the clone is shallow: `git fetch --unshallow` gets the rest",
		)
	case err == nil && len(p.faults.Found) == 0:
		return nil, fmt.Errorf("no small fix since %s changed a line that was there: name an older commit", revision)
	}
	return p, err
}

// End is the last commit whose fixes count.
func (p *Past) End() string { return p.end }

// Close closes the repository.
func (p *Past) Close() { _ = p.repository.Close() } // it was only read

// read leaves out tests and the like. No fault is counted in them, so they would inflate the result of any ranking that
// puts them last.
func (p *Past) read(paths []string, host *plugins.Host) (map[string]*source.File, error) {
	blobs, err := p.repository.Blobs(p.commit)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		prefix := project.NameIn(p.repository.Top, absolute)
		isFound := false
		for name := range blobs {
			if (prefix == "." || strings.HasPrefix(name+"/", prefix+"/")) && host.ForFile(name) != nil {
				wanted[name], isFound = true, true
			}
		}
		if !isFound {
			return nil, fmt.Errorf(
				"%s held no source that a plugin knows at commit %.12s of %s",
				path,
				p.commit,
				p.repository.Top,
			)
		}
	}
	files := map[string]*source.File{}
	generatedFiles := host.Conventions().GeneratedFiles
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		text, err := p.repository.Blob(blobs[name], source.SizeLimit)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s at commit %.12s: %w", name, p.commit, err)
		}
		location := source.Location{Path: name, Text: text}
		if file, _ := location.Read(); file == nil || rank.RoleOf(name, file, generatedFiles) != "" {
			p.leftOut++
		} else {
			files[name] = file
			p.listing.Files = append(p.listing.Files, location)
		}
	}
	return files, nil
}
