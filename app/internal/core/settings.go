package core

import (
	"os"
	"path/filepath"

	"bugmap/app/internal/project"
)

// Settings are the user's choices in the app, and never come from a project.
type Settings struct {
	Device string `json:"device"`
	Reader string `json:"reader"`
	Theme  string `json:"theme"`
	// Editor is a command line with {file} in it, and perhaps {line}.
	Editor string `json:"editor"`
	// Writer is a model, a server's URL, or "". WriterModel names a model on that server.
	Writer      string `json:"writer"`
	WriterModel string `json:"writerModel"`
}

// SettingsFile is settings.json in the user's folder.
type SettingsFile struct {
	Version int `json:"version"`
	Settings
	// Recent has the folders that were opened, the latest first.
	Recent []string `json:"recent,omitempty"`
}

const settingsVersion = 1

func storedSettings(home string) project.Stored {
	path := filepath.Join(home, "settings.json")
	if target, err := filepath.EvalSymlinks(path); err == nil { // as those who keep their settings in git have it
		path = target
	}
	return project.Stored{Root: filepath.Dir(path), Name: filepath.Base(path), Version: settingsVersion}
}

// ReadSettings gives empty settings if none were saved.
func (c *Core) ReadSettings() (SettingsFile, error) {
	file := SettingsFile{Version: settingsVersion}
	home, err := c.Home()
	if err != nil {
		return file, err
	}
	err = storedSettings(home).Read(&file)
	return file, err
}

// EditSettings reads the file afresh, so that neither a flag nor another window's change is written over it.
func (c *Core) EditSettings(edit func(*SettingsFile)) error {
	home, err := c.Home()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	file, err := c.ReadSettings()
	if err != nil {
		return err
	}
	edit(&file)
	return storedSettings(home).Write(file)
}
