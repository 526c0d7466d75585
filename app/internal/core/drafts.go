package core

import (
	"os"

	"bugmap/app/internal/project"
)

// draftsFile is drafts.json in the user's folder. It has what they typed or earned in the app, by a name of the page's.
type draftsFile struct {
	Version int               `json:"version"`
	Drafts  map[string]string `json:"drafts"`
}

func (c *Core) readDrafts() (project.Stored, draftsFile, error) {
	const version, limit = 1, 16 << 20
	file := draftsFile{Version: version}
	home, err := c.Home()
	stored := project.Stored{Root: home, Name: "drafts.json", Version: version, Limit: limit}
	if err == nil {
		err = stored.Read(&file)
	}
	if file.Drafts == nil {
		file.Drafts = map[string]string{}
	}
	return stored, file, err
}

// Drafts gives all that was kept.
func (c *Core) Drafts() (map[string]string, error) {
	_, file, err := c.readDrafts()
	return file.Drafts, err
}

// KeepDraft reads the file afresh, so that another window's drafts stay. An empty text deletes one.
func (c *Core) KeepDraft(name, text string) error {
	stored, file, err := c.readDrafts()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(stored.Root, 0o700); err != nil {
		return err
	}
	file.Drafts[name] = text
	if text == "" {
		delete(file.Drafts, name)
	}
	return stored.Write(file)
}
