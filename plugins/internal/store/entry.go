// Package store reads plugins from folders, and keeps those that the user installs. It runs none.
// It may import sdk, validate and sandbox.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"bugmap/plugins/internal/sandbox"
	"bugmap/plugins/internal/validate"
	"bugmap/plugins/sdk"
)

const maxManifestBytes = 1 << 20

// Entry is a checked manifest, and the folder that holds its module.
type Entry struct {
	Manifest sdk.Manifest
	folder   fs.FS
}

// Read reads the manifest of this name in folder, and not yet its module.
func Read(folder fs.FS, name string) (Entry, error) {
	entry := Entry{folder: folder}
	if err := readJSON(folder, name, &entry.Manifest); err != nil {
		return Entry{}, err
	}
	return entry, validate.Manifest(&entry.Manifest)
}

// ReadPinned reads the plugin at source, which is its folder or its manifest, and pins its module as it is now.
func ReadPinned(source string) (Entry, error) {
	folder, name := filepath.Dir(source), filepath.Base(source)
	if info, err := os.Stat(source); err != nil {
		return Entry{}, err
	} else if info.IsDir() {
		folder = source
		name = sdk.ManifestFile
	}
	entry, err := Read(os.DirFS(folder), name)
	var module []byte
	if err == nil {
		module, err = entry.Module()
	}
	if err != nil {
		return Entry{}, fmt.Errorf("the plugin at %s: %w", source, err)
	}
	entry.Manifest.SHA256 = Hash(module)
	return entry, nil
}

// Module reads the module, and refuses one that is not the one pinned.
func (e Entry) Module() ([]byte, error) {
	module, err := readCapped(e.folder, e.Manifest.Module, sandbox.MaxModuleBytes)
	if err != nil {
		return nil, err
	}
	if pin := e.Manifest.SHA256; pin != "" && pin != Hash(module) {
		return nil, fmt.Errorf("its module has the SHA-256 %s, not the pinned %s", Hash(module), pin)
	}
	return module, nil
}

// Hash gives the SHA-256 of a module's file, in hexadecimal.
func Hash(module []byte) string {
	sum := sha256.Sum256(module)
	return hex.EncodeToString(sum[:])
}

func readJSON(folder fs.FS, name string, into any) error {
	content, err := readCapped(folder, name, maxManifestBytes)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), into); err != nil {
		return fmt.Errorf("%s: %s", name, validate.Printable(err.Error()))
	}
	return nil
}

func readCapped(folder fs.FS, name string, limit int64) ([]byte, error) {
	// Opening a named pipe would wait for ever.
	info, err := fs.Stat(folder, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB", name, limit>>20)
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}
