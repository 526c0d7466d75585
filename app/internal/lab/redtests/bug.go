package redtests

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/score"
	"bugmap/app/internal/store"
	"bugmap/plugins/sdk"
)

// Bug is what a run found out about one bug. It holds the project's source.
type Bug struct {
	Repository, Commit string
	// LeftOut says why it is no bug of the benchmark. It then has nothing else.
	LeftOut string
	// Faulty has the lines that the fix changes, by path.
	Faulty map[string][]int

	Facts *diagnose.Facts
	// Readings and Edits are by the index of the suspect.
	Readings diagnose.StoredReadings
	Edits    []score.EditResults

	// PlainSeconds is how long the failing run took with no coverage, and Seconds the whole diagnosis.
	PlainSeconds, Seconds float64
	// Leaders has each ranking that was announced.
	Leaders []Leader
	// Repairs is nil unless patches were looked for.
	Repairs *Repairs
}

// Leader is the function that was first in a ranking, by the line of its signature.
type Leader struct {
	Function sdk.Frame
	Seconds  float64
}

// ID names it.
func (b *Bug) ID() string { return b.Repository + "@" + b.Commit }

// Store is a folder of bugs.
type Store string

func (s Store) path(repository, commit string) string {
	return filepath.Join(string(s), filepath.FromSlash(repository), commit+".gob")
}

// Load gives nil for a bug that has not been run.
func (s Store) Load(repository, commit string) (*Bug, error) {
	file, err := os.Open(s.path(repository, commit))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var bug Bug
	if err := gob.NewDecoder(file).Decode(&bug); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return &bug, nil
}

// Each visits the bugs of some projects that have been run, and were not left out.
func (s Store) Each(projects []Project, visit func(Project, *Bug)) error {
	for _, project := range projects {
		for _, commit := range project.Fixes {
			bug, err := s.Load(project.Repository, commit)
			if err != nil {
				return err
			}
			if bug != nil && bug.LeftOut == "" {
				visit(project, bug)
			}
		}
	}
	return nil
}

func (s Store) save(bug *Bug) error {
	path := s.path(bug.Repository, bug.Commit)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return store.Replace(store.Unconfined, path, store.Options{}, func(w io.Writer) error {
		return gob.NewEncoder(w).Encode(bug)
	})
}
