package model

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/model/internal/gguf"
	"bugmap/model/internal/hub"
	"bugmap/model/internal/ollama"
	"bugmap/model/internal/transformer"
)

// Installation is a model in the hub cache, or in ollama's store.
type Installation struct {
	// Name opens this very revision.
	Name, Folder string
	Bytes        int64
	Ollama       bool
}

// Installed returns the cache folder, and the complete models that bugmap runs, in it, beside the program and in
// ollama's store.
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
		m.Bytes = size
		if configErr == nil && sizeErr == nil {
			models = append(models, m)
		}
	}
	if folder := bundledFolder(); folder != "" {
		size, _ := sizeOf(folder) // its files have just been seen
		models = slices.DeleteFunc(models, func(m Installation) bool { return m.Name == Default })
		models = append(models, Installation{Name: Default, Folder: folder, Bytes: size})
	}
	return string(client.Cache), append(models, installedByOllama()...), err
}

func installedByOllama() (models []Installation) {
	for _, stored := range ollama.List() {
		file, err := gguf.Open(stored.Path)
		if err != nil {
			continue
		}
		if _, err := file.Config(); err == nil && stored.Err == nil {
			models = append(
				models,
				Installation{
					Name:   stored.Name,
					Folder: filepath.Dir(stored.Path),
					Bytes:  int64(len(file.File)),
					Ollama: true,
				},
			)
		}
		_ = file.Close() // it was only read
	}
	return models
}

// ErrNoHash means that a model's files are neither in a store that names their hashes, nor
// those of the default model.
var ErrNoHash = errors.New("it is not " + Default + ", and no other hash is known for it")

// Verify reads every file of the model whose hash is known, and checks it. If they are intact and there are others, it
// gives ErrNoHash.
func (m *Model) Verify() error {
	if p := m.place; p.file != "" && p.hash == "" {
		return fmt.Errorf("%s: %w", p.file, ErrNoHash)
	} else if p.file != "" {
		return hub.Verify(p.file, p.hash)
	}
	names, err := filesOf(m.place.folder)
	if err != nil {
		return err
	}
	var unknown error
	for i, name := range names {
		path := filepath.Join(m.place.folder, name)
		switch hash := hub.HashOf(path); {
		case hash != "":
			err = hub.Verify(path, hash)
		case strings.EqualFold(m.name, Default) && len(names) == len(defaultFiles):
			err = hub.Verify(path, defaultFiles[i].Hash)
		case unknown == nil && (len(names) != len(defaultFiles) || hub.Verify(path, defaultFiles[i].Hash) != nil):
			unknown = fmt.Errorf("%s: %w", path, ErrNoHash)
		}
		if err != nil {
			return err
		}
	}
	return unknown
}
