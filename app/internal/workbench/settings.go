package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/writer"
	"bugmap/model"
)

// Settings are the user's, and never come from a project.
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

func (s Settings) withDefaults() Settings {
	for _, typed := range []*string{&s.Reader, &s.Editor, &s.Writer, &s.WriterModel} {
		*typed = strings.TrimSpace(*typed)
	}
	s.Device, s.Reader, s.Theme = cmp.Or(s.Device, "auto"), cmp.Or(s.Reader, model.Default), cmp.Or(s.Theme, "system")
	return s
}

func (s Settings) writer() writer.Options {
	return writer.Options{Name: s.Writer, ServerModel: s.WriterModel}
}

var errNoWriter = errors.New("there is no writer: name one in the settings")

func (w *Workbench) openWriter(ctx context.Context, progress func(stage string, done, total int64)) (writer.Writer, error) {
	settings := locked(w, func() Settings { return w.settings })
	if settings.Writer == "" {
		return nil, errNoWriter
	}
	chosen := settings.writer()
	chosen.Engine = w.options.Engine
	chosen.Engine.Device, chosen.Engine.Cache, chosen.Engine.Notice = settings.Device, w.options.Cache, w.Notify
	chosen.Engine.Download = func(_ string, done, total int64) { progress("Downloading the writer", done, total) }
	return writer.Open(ctx, chosen)
}

func (s Settings) check() error {
	if !slices.Contains([]string{"system", "light", "dark"}, s.Theme) {
		return fmt.Errorf("there is no theme %q: choose system, light or dark", s.Theme)
	}
	if s.Editor != "" {
		if _, err := editorCommand(s.Editor, "", 0); err != nil {
			return err
		}
	}
	return s.writer().Check()
}

type settingsFile struct {
	Version int `json:"version"`
	Settings
	Recent []string `json:"recent,omitempty"`
}

func (w *Workbench) storedSettings() project.Stored {
	path := filepath.Join(w.options.Home, "settings.json")
	if target, err := filepath.EvalSymlinks(path); err == nil { // as those who keep their settings in git have it
		path = target
	}
	return project.Stored{Root: filepath.Dir(path), Name: filepath.Base(path), Version: 1}
}

func (w *Workbench) loadSettings() {
	var file settingsFile
	err := w.storedSettings().Read(&file)
	if err == nil {
		err = file.withDefaults().check()
	}
	if err != nil {
		w.Notify(fmt.Sprintf("The default settings are in use: %v", err))
		file = settingsFile{}
	}
	file.Device, file.Reader = cmp.Or(w.options.Engine.Device, file.Device), cmp.Or(w.options.Engine.Model, file.Reader)
	w.settings, w.recent = file.withDefaults(), file.Recent
}

// editSettingsFile reads the file afresh, so that neither a flag nor another window's change is written over it.
func (w *Workbench) editSettingsFile(edit func(*settingsFile)) error {
	if err := os.MkdirAll(w.options.Home, 0o700); err != nil {
		return err
	}
	stored := w.storedSettings()
	file := settingsFile{Version: stored.Version}
	if err := stored.Read(&file); err != nil {
		return err
	}
	edit(&file)
	return stored.Write(file)
}

// Configure saves the settings that differ from those in use, and returns the revision that shows them. A new reader or
// device scores the project again.
func (w *Workbench) Configure(_ context.Context, wanted Settings) (revision int, err error) {
	w.switching.Lock()
	defer w.switching.Unlock()
	wanted, former := wanted.withDefaults(), w.settings
	if err := wanted.check(); err != nil {
		return 0, err
	}
	err = w.editSettingsFile(func(file *settingsFile) {
		if wanted.Theme != former.Theme {
			file.Theme = wanted.Theme
		}
		if wanted.Editor != former.Editor {
			file.Editor = wanted.Editor
		}
		if wanted.Writer != former.Writer || wanted.WriterModel != former.WriterModel {
			file.Writer, file.WriterModel = wanted.Writer, wanted.WriterModel
		}
		if wanted.Device != former.Device {
			file.Device = wanted.Device
		}
		if wanted.Reader != former.Reader {
			file.Reader = wanted.Reader
		}
	})
	if err != nil {
		return 0, err
	}
	w.change(func() { w.settings = wanted })
	if wanted.Device != former.Device || wanted.Reader != former.Reader {
		w.project.close()
		w.switchReader()
		if w.project != nil {
			w.switchProject(w.project.root)
		}
	}
	return locked(w, w.cursor).Revision, nil
}

// remember puts a folder first among the recent ones.
func (w *Workbench) remember(folder string) {
	const most = 8
	promote := func(recent []string) []string {
		recent = append([]string{folder}, slices.DeleteFunc(recent, func(other string) bool { return other == folder })...)
		return recent[:min(len(recent), most)]
	}
	w.change(func() { w.recent = promote(w.recent) })
	if err := w.editSettingsFile(func(file *settingsFile) { file.Recent = promote(file.Recent) }); err != nil {
		w.Notify(fmt.Sprintf("Recent folders are not being kept: %v", err))
	}
}
