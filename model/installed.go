package model

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"bugmap/model/internal/hub"
	"bugmap/model/internal/transformer"
)

// Installation is a model in the hub cache.
type Installation struct {
	// Name opens this very revision.
	Name, Folder string
	Bytes        int64
}

// Installed returns the cache folder, and the complete models in it of an architecture that bugmap runs.
func Installed() (cache string, models []Installation, err error) {
	client, err := hub.FromEnvironment()
	if err != nil {
		return "", nil, err
	}
	snapshots, err := client.Cache.Snapshots()
	for _, snapshot := range snapshots {
		repo, commit := snapshot[0], snapshot[1]
		m := Installation{Name: repo, Folder: client.Cache.Snapshot(repo, commit)}
		nameAlone := client.Cache.Commit(repo, "main")
		if repo == Default {
			nameAlone = defaultCommit
		}
		if commit != nameAlone {
			m.Name += "@" + commit
		}
		_, configErr := parseFile(m.Folder, configFile, io.Discard, transformer.ParseConfig)
		size, sizeErr := sizeOf(m.Folder)
		if m.Bytes = size; configErr == nil && sizeErr == nil {
			models = append(models, m)
		}
	}
	return string(client.Cache), models, err
}

// ErrNoHash means that a model's files are neither in the hub cache, which names their hashes, nor
// those of the default model.
var ErrNoHash = errors.New("it is not " + Default + ", and no other hash is known for it")

// Verify reads every file of the model, and checks its hash.
func (m *Model) Verify() error {
	names, err := filesOf(m.folder)
	if err != nil {
		return err
	}
	for i, name := range names {
		path := filepath.Join(m.folder, name)
		switch hash := hub.HashOf(path); {
		case hash != "":
			err = hub.Verify(path, hash)
		case len(names) != len(defaultFiles):
			err = fmt.Errorf("%s: %w", path, ErrNoHash)
		default:
			if err = hub.Verify(path, defaultFiles[i].Hash); err != nil && !strings.EqualFold(m.name, Default) {
				err = fmt.Errorf("%s: %w", path, ErrNoHash)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
