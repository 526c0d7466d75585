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
	s.Device, s.Reader, s.Theme = cmp.Or(s.Device, "auto"), cmp.Or(s.Reader, core.DefaultModel), cmp.Or(s.Theme, "system")
	return s
}

func writerOf(s Settings) core.WriterOptions {
	return core.WriterOptions{Name: s.Writer, ServerModel: s.WriterModel}
}

var errNoWriter = errors.New("there is no writer: name one in the settings")

func (w *Workbench) openWriter(ctx context.Context, progress func(stage string, done, total int64)) (core.Writer, error) {
	settings := locked(w, func() Settings { return w.settings })
	if settings.Writer == "" {
		return nil, errNoWriter
	}
	download := func(_ string, done, total int64) { progress("Downloading the writer", done, total) }
	return w.core.OpenWriter(ctx, writerOf(settings), download)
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

func (w *Workbench) loadSettings() {
	file, err := w.core.ReadSettings()
	if err == nil {
		err = checkSettings(withDefaults(file.Settings))
	}
	if err != nil {
		w.Notify(fmt.Sprintf("The default settings are in use: %v", err))
		file = core.SettingsFile{}
	}
	flags := w.core.EngineOptions()
	file.Device = cmp.Or(flags.Device, file.Device)
	file.Reader = cmp.Or(flags.Model, file.Reader)
	w.settings = withDefaults(file.Settings)
	w.recent = file.Recent
}

// Configure saves the settings that differ from those in use, and returns the revision that shows them. A new reader or
// device scores the project again.
func (w *Workbench) Configure(_ context.Context, wanted Settings) (revision int, err error) {
	w.switching.Lock()
	defer w.switching.Unlock()
	wanted, former := withDefaults(wanted), w.settings
	if err := checkSettings(wanted); err != nil {
		return 0, err
	}
	err = w.core.EditSettings(func(file *core.SettingsFile) {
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
	if err := w.core.EditSettings(func(file *core.SettingsFile) { file.Recent = promote(file.Recent) }); err != nil {
		w.Notify(fmt.Sprintf("Recent folders are not being kept: %v", err))
	}
}
