package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bugmap/plugins/internal/validate"
	"bugmap/plugins/sdk"
)

// The user's folder holds NAME.json and NAME.HASH.wasm for each plugin. A module is written before the record that
// names it, each by a rename, so an install that is cut short leaves the old plugin or the new.

const (
	recordFormat = 1
	recordSuffix = ".json"
)

type record struct {
	Format   int             `json:"format"`
	Manifest json.RawMessage `json:"manifest"`
}

// Installed gives the plugins in dir, by name, and an error for each that cannot be used. A missing dir holds none.
func Installed(dir string) (entries []Entry, problems []error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{fmt.Errorf("installed plugins are left out: %w", err)}
	}
	for _, file := range files {
		name, isRecord := strings.CutSuffix(file.Name(), recordSuffix)
		if !isRecord || !validate.IsWord(name) {
			continue
		}
		if entry, err := readRecord(os.DirFS(dir), name); err != nil {
			problems = append(problems, fmt.Errorf("the installed plugin %s is left out: %w", name, err))
		} else {
			entries = append(entries, entry)
		}
	}
	return entries, problems
}

func readRecord(folder fs.FS, name string) (Entry, error) {
	var stored record
	if err := readJSON(folder, name+recordSuffix, &stored); err != nil {
		return Entry{}, err
	}
	if stored.Format != recordFormat {
		return Entry{}, fmt.Errorf(
			"it is stored in format %d, and this bugmap reads format %d",
			stored.Format,
			recordFormat,
		)
	}
	entry := Entry{folder: folder}
	if err := json.Unmarshal(stored.Manifest, &entry.Manifest); err != nil {
		return Entry{}, err
	}
	if entry.Manifest.Name != name || entry.Manifest.SHA256 == "" {
		return Entry{}, errors.New("its record lacks its name or its hash")
	}
	return entry, validate.Manifest(&entry.Manifest)
}

// Install copies a pinned entry into dir, in place of any plugin of its name, and gives the manifest as stored.
func Install(dir string, entry Entry) (sdk.Manifest, error) {
	module, err := entry.Module()
	if err != nil {
		return sdk.Manifest{}, err
	}
	manifest := entry.Manifest
	manifest.Module = manifest.Name + "." + manifest.SHA256 + ".wasm"
	stored := record{Format: recordFormat}
	if stored.Manifest, err = json.Marshal(manifest); err != nil {
		return sdk.Manifest{}, err
	}
	content, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return sdk.Manifest{}, err
	}
	if err := writeAtomically(dir, manifest.Module, module); err != nil {
		return sdk.Manifest{}, err
	}
	if err := writeAtomically(dir, manifest.Name+recordSuffix, append(content, '\n')); err != nil {
		return sdk.Manifest{}, err
	}
	return manifest, removeModules(dir, manifest.Name, manifest.Module)
}

// Remove deletes a plugin from dir, even one whose record cannot be read.
func Remove(dir, name string) error {
	err := fs.ErrNotExist
	if validate.IsWord(name) {
		err = os.Remove(filepath.Join(dir, name+recordSuffix))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no plugin named %q is installed in %s: %w", name, dir, fs.ErrNotExist)
	}
	if err != nil {
		return err
	}
	return removeModules(dir, name, "")
}

func removeModules(dir, name, except string) error {
	modules, err := fs.Glob(os.DirFS(dir), name+"."+strings.Repeat("[0-9a-f]", 64)+".wasm")
	for _, module := range modules {
		if module != except {
			err = errors.Join(err, os.Remove(filepath.Join(dir, module)))
		}
	}
	return err
}

func writeAtomically(dir, name string, content []byte) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".installing-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, name))
}
