package patch

import (
	"errors"
	"io/fs"
	"os"
)

// replace gives a file inside a folder new content in one step, with the mode and owner that it had. The draft has
// a fixed name, so that the next write clears away one that a killed process left.
func replace(folder, name string, content []byte) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	draftName := name + ".bugmap-draft"
	if err := root.Remove(draftName); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft, err := root.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(draftName) }() // in vain, once it is renamed
	_, err = draft.Write(content)
	if old, missing := root.Stat(name); missing == nil {
		err = errors.Join(err, keepOwner(draft, old), draft.Chmod(old.Mode()))
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return root.Rename(draftName, name)
}
