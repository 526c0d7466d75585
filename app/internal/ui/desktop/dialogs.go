//go:build desktop || dev

package desktop

import (
	"context"
	"os"
	"path/filepath"

	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"bugmap/app/internal/ui/web"
)

// picture is a PNG file, and the name to suggest for it.
type picture struct {
	Name  string `json:"name"`
	Bytes []byte `json:"bytes"`
}

// handleDialogs adds the calls that only a window can answer.
func handleDialogs(wailsCtx context.Context, api *web.API) {
	web.Handle(api, "chooseFolder", func(context.Context, struct{}) (string, error) {
		home, _ := os.UserHomeDir() // else GTK starts among recent files, where it takes no typed path
		return window.OpenDirectoryDialog(
			wailsCtx,
			window.OpenDialogOptions{Title: "Open a folder", DefaultDirectory: home},
		)
	})
	web.Handle(api, "chooseLog", func(context.Context, struct{}) (string, error) {
		home, _ := os.UserHomeDir()
		logs := []window.FileFilter{{DisplayName: "Study logs (*.jsonl)", Pattern: "*.jsonl"}}
		return window.OpenFileDialog(
			wailsCtx,
			window.OpenDialogOptions{Title: "Open a study log", DefaultDirectory: home, Filters: logs},
		)
	})
	// The window's browser saves no download.
	web.Handle(api, "savePicture", func(_ context.Context, saved picture) (any, error) {
		home, _ := os.UserHomeDir()
		name, err := window.SaveFileDialog(
			wailsCtx,
			window.SaveDialogOptions{
				Title:            "Save a picture",
				DefaultDirectory: home,
				DefaultFilename:  filepath.Base(saved.Name),
			},
		)
		if err != nil || name == "" {
			return nil, err
		}
		return nil, os.WriteFile(name, saved.Bytes, 0o666)
	})
}
