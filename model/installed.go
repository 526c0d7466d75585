package model

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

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
	for _, snapshot := range client.Cache.Snapshots() {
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
	return string(client.Cache), models, nil
}

// Verify reads every file of a model that is on disk, and checks its hash. Files in the hub cache
// name their own hashes; a plain folder has none, and is compared with the default model.
func Verify(ctx context.Context, name string) error {
	folder, err := locate(ctx, name, Options{Offline: true})
	if err != nil {
		return fmt.Errorf("model %s: %w", name, err)
	}
	names, err := filesOf(folder)
	if err != nil {
		return err
	}
	for i, file := range names {
		path := filepath.Join(folder, file)
		if hash := hub.HashOf(path); hash != "" {
			err = hub.Verify(path, hash)
		} else if len(names) != len(defaultFiles) || hub.Verify(path, defaultFiles[i].Hash) != nil {
			err = fmt.Errorf("%s is not the file of %s, and no other hash is known for it", path, Default)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
