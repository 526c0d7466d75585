package plugins

import (
	"errors"
	"fmt"
	"strings"

	"bugmap/plugins/internal/store"
	"bugmap/plugins/sdk"
)

var errNoInstallDir = errors.New("no folder is named for installed plugins")

// Install copies the plugin at source, which is its folder or its manifest, into dir. It replaces any plugin of the
// same name there, and runs nothing. Hosts opened afterwards see it.
//
// The module is pinned by its SHA-256, which the returned manifest gives: if it ever changes, it is refused. A sha256
// that is not empty is the hash that the user expects, and any other module is not installed.
func Install(dir, source, sha256 string) (sdk.Manifest, error) {
	if dir == "" {
		return sdk.Manifest{}, errNoInstallDir
	}
	entry, err := store.ReadPinned(source)
	if err != nil {
		return sdk.Manifest{}, err
	}
	if sha256 != "" && !strings.EqualFold(sha256, entry.Manifest.SHA256) {
		return sdk.Manifest{}, fmt.Errorf(
			"the plugin at %s: its module has the SHA-256 %s, not %s",
			source,
			entry.Manifest.SHA256,
			sha256,
		)
	}
	return store.Install(dir, entry)
}

// Remove deletes an installed plugin from dir. The error matches fs.ErrNotExist if there is none of that name.
func Remove(dir, name string) error {
	if dir == "" {
		return errNoInstallDir
	}
	return store.Remove(dir, name)
}

// Load gives the plugin at source, which is its folder or its manifest, without installing it or adding it to those
// that the host chooses from. It lets an author check a plugin where it is built.
func (h *Host) Load(source string) (*Plugin, error) {
	entry, err := store.ReadPinned(source)
	if err != nil {
		return nil, err
	}
	return h.newPlugin(entry, false), nil
}
