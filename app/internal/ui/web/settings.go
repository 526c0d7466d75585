package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/core"
)

// Settings are the user's, and never come from a project.
type Settings = core.Settings

func withDefaults(s Settings) Settings {
	for _, typed := range []*string{&s.Reader, &s.Editor, &s.Writer, &s.WriterModel} {
		*typed = strings.TrimSpace(*typed)
	}
	s.Device = cmp.Or(s.Device, "auto")
	s.Reader = cmp.Or(s.Reader, core.DefaultModel)
	s.Theme = cmp.Or(s.Theme, "system")
	return s
}

func writerOf(s Settings) core.WriterOptions {
	return core.WriterOptions{Name: s.Writer, ServerModel: s.WriterModel}
}

var errNoWriter = errors.New("there is no writer: name one in the settings")

func (a *App) openWriter(ctx context.Context, progress func(stage string, done, total int64)) (core.Writer, error) {
	settings := locked(a, func() Settings { return a.settings })
	if settings.Writer == "" {
		return nil, errNoWriter
	}
	download := func(_ string, done, total int64) { progress("Downloading the writer", done, total) }
	return a.core.OpenWriter(ctx, writerOf(settings), download)
}

func checkSettings(s Settings) error {
	if !slices.Contains([]string{"system", "light", "dark"}, s.Theme) {
		return fmt.Errorf("there is no theme %q: choose system, light or dark", s.Theme)
	}
	if s.Editor != "" {
		if _, err := editorCommand(s.Editor, "", 0); err != nil {
			return err
		}
	}
	return writerOf(s).Check()
}

func (a *App) loadSettings() {
	file, err := a.core.ReadSettings()
	if err == nil {
		err = checkSettings(withDefaults(file.Settings))
	}
	if err != nil {
		a.Notify(fmt.Sprintf("The default settings are in use: %v", err))
		file = core.SettingsFile{}
	}
	flags := a.core.EngineOptions()
	file.Device = cmp.Or(flags.Device, file.Device)
	file.Reader = cmp.Or(flags.Model, file.Reader)
	a.settings = withDefaults(file.Settings)
	a.recent = file.Recent
}

// Configure saves the settings that differ from those in use, and returns the revision that shows them. A new reader or
// device scores the project again.
func (a *App) Configure(_ context.Context, wanted Settings) (revision int, err error) {
	a.switching.Lock()
	defer a.switching.Unlock()
	wanted = withDefaults(wanted)
	previous := a.settings
	if err := checkSettings(wanted); err != nil {
		return 0, err
	}
	err = a.core.EditSettings(func(file *core.SettingsFile) {
		if wanted.Theme != previous.Theme {
			file.Theme = wanted.Theme
		}
		if wanted.Editor != previous.Editor {
			file.Editor = wanted.Editor
		}
		if wanted.Writer != previous.Writer || wanted.WriterModel != previous.WriterModel {
			file.Writer = wanted.Writer
			file.WriterModel = wanted.WriterModel
		}
		if wanted.Device != previous.Device {
			file.Device = wanted.Device
		}
		if wanted.Reader != previous.Reader {
			file.Reader = wanted.Reader
		}
	})
	if err != nil {
		return 0, err
	}
	a.change(func() { a.settings = wanted })
	if wanted.Device != previous.Device || wanted.Reader != previous.Reader {
		a.project.close()
		a.switchReader()
		if a.project != nil {
			a.switchProject(a.project.root)
		}
	}
	return locked(a, a.cursor).Revision, nil
}

// remember puts a folder first among the recent ones.
func (a *App) remember(folder string) {
	const most = 8
	promote := func(recent []string) []string {
		recent = append(
			[]string{folder},
			slices.DeleteFunc(recent, func(other string) bool { return other == folder })...)
		return recent[:min(len(recent), most)]
	}
	a.change(func() { a.recent = promote(a.recent) })
	if err := a.core.EditSettings(func(file *core.SettingsFile) { file.Recent = promote(file.Recent) }); err != nil {
		a.Notify(fmt.Sprintf("Recent folders are not being kept: %v", err))
	}
}
