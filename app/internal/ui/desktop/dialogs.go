//go:build desktop || dev

package desktop

import (
	"context"
	"os"

	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"bugmap/app/internal/ui/web"
)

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
	web.Handle(api, "savePicture", func(_ context.Context, picture []byte) (any, error) {
		home, _ := os.UserHomeDir()
		name, err := window.SaveFileDialog(
			wailsCtx,
			window.SaveDialogOptions{Title: "Save a picture", DefaultDirectory: home, DefaultFilename: "bugmap.png"},
		)
		if err != nil || name == "" {
			return nil, err
		}
		return nil, os.WriteFile(name, picture, 0o666)
	})
}
