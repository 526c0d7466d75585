package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/model/internal/hub"
)

// Export writes a model of the hub cache as one archive, and checks each file's hash on the way. The same model always
// gives the same bytes.
func (m *Model) Export(ctx context.Context, out io.Writer, options Options) error {
	client, err := hub.FromEnvironment()
	if err != nil {
		return err
	}
	manifest, err := m.manifest(client.Cache)
	if err != nil {
		return fmt.Errorf("model %s: %w", m.name, err)
	}
	client.Progress = options.Progress
	return client.Pack(ctx, out, manifest, m.place.folder)
}

func (m *Model) manifest(cache hub.Cache) (manifest hub.Manifest, err error) {
	commit, parts := filepath.Base(m.place.folder), hubName.FindStringSubmatch(m.name)
	switch {
	case m.place.folder == cache.Snapshot(Default, defaultCommit) || strings.EqualFold(m.name, Default):
		return hub.Manifest{Repo: Default, Revision: defaultCommit, Commit: defaultCommit, Files: defaultFiles}, nil
	case parts == nil || m.place.folder != cache.Snapshot(parts[1], commit):
		return manifest, fmt.Errorf(
			"only a model of the hub cache needs an archive: copy %s as it is, and name the copy with --model",
			cmp.Or(m.place.file, m.place.folder),
		)
	}
	manifest = hub.Manifest{Repo: parts[1], Revision: cmp.Or(parts[2], "main"), Commit: commit}
	needed, err := filesOf(m.place.folder)
	if err != nil {
		return manifest, err
	}
	// With the weights last, an import that is cut never leaves a model that seems whole.
	for _, name := range slices.Concat([]string{indexFile, tokenizerConfigFile, templateFile}, needed) {
		path := filepath.Join(m.place.folder, name)
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) && !slices.Contains(needed, name):
			continue
		case err != nil:
			return manifest, err
		case hub.HashOf(path) == "":
			return manifest, fmt.Errorf("%s: %w", path, ErrNoHash)
		}
		manifest.Files = append(manifest.Files, hub.File{Name: name, Hash: hub.HashOf(path), Size: info.Size()})
	}
	return manifest, nil
}

// Import puts the model of an archive of size bytes in the hub cache, and gives the name that opens it. The default
// model is held to its pinned hashes, and any other to those in the archive. It uses no network.
func Import(ctx context.Context, in io.Reader, size int64, options Options) (name string, err error) {
	client, err := hub.FromEnvironment()
	if err != nil {
		return "", err
	}
	archive, err := hub.OpenArchive(in, size)
	if err != nil {
		return "", err
	}
	if archive.Commit == defaultCommit && !slices.Equal(archive.Files, defaultFiles) {
		return "", fmt.Errorf("it claims to be %s, but its hashes are not the pinned ones", Default)
	}
	client.Progress = options.Progress
	if err := client.Unpack(ctx, archive); err != nil {
		return "", err
	}
	m, err := Open(ctx, client.Cache.Snapshot(archive.Repo, archive.Commit), Options{Offline: true})
	if err != nil {
		return "", err
	}
	return nameOf(
			archive.Manifest,
		), errors.Join(
			m.Close(),
			client.Cache.Remember(archive.Repo, archive.Revision, archive.Commit),
		)
}

func nameOf(manifest hub.Manifest) string {
	if manifest.Commit == defaultCommit || manifest.Revision == "main" && !strings.EqualFold(manifest.Repo, Default) {
		return manifest.Repo
	}
	return manifest.Repo + "@" + manifest.Revision
}
