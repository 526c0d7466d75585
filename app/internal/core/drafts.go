package core

import (
	"fmt"
	"os"

	"bugmap/app/internal/project"
)

// draftsFile is drafts.json in the user's folder. It has what they typed or earned in the app, by a name of the page's.
type draftsFile struct {
	Version int               `json:"version"`
	Drafts  map[string]string `json:"drafts"`
}

const draftsVersion = 1

func (c *Core) storedDrafts() (project.Stored, error) {
	const limit = 16 << 20
	home, err := c.Home()
	return project.Stored{Root: home, Name: "drafts.json", Version: draftsVersion, Limit: limit}, err
}

// Drafts gives all that was kept.
func (c *Core) Drafts() (map[string]string, error) {
	var file draftsFile
	stored, err := c.storedDrafts()
	if err == nil {
		err = stored.Read(&file)
	}
	if file.Drafts == nil {
		file.Drafts = map[string]string{}
	}
	return file.Drafts, err
}

// KeepDraft reads the file afresh under a lock, so that another window's drafts stay. An empty text deletes one.
func (c *Core) KeepDraft(name, text string) error {
	stored, err := c.storedDrafts()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(stored.Root, 0o700); err != nil {
		return err
	}
	lock, err := stored.Lock()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", stored, err)
	}
	defer lock.Close()
	drafts, err := c.Drafts()
	if err != nil {
		return err
	}
	drafts[name] = text
	if text == "" {
		delete(drafts, name)
	}
	return stored.Write(draftsFile{draftsVersion, drafts})
}
