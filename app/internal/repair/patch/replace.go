package patch

import (
	"os"

	"bugmap/app/internal/store"
)

// replace atomically gives a file inside a folder new content, with the mode and owner that it had.
func replace(folder, name string, content []byte) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	options := store.Options{KeepMode: true, KeepOwner: true, DraftSuffix: ".bugmap-draft"}
	return store.Replace(root, name, options, store.Bytes(content))
}
