//go:build desktop || dev

package desktop

import (
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"bugmap/app/internal/server"
	"bugmap/app/internal/workbench"
	"bugmap/frontend"
)

// Built says whether this build has a window.
const Built = true

// Check says why no window can open, if none can. Wails would panic.
func Check() error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to open a window on: use `bugmap serve`")
	}
	return nil
}

// Run shows the window until it is closed, or ctx ends. It must be called on the main goroutine.
//
// The page makes the same calls as in a browser, but Wails hands them over inside the process: no port is open.
func Run(ctx context.Context, bench *workbench.Workbench) error {
	if run := fallback(); run != nil {
		return run(ctx, bench)
	}
	api := server.NewAPI(bench)
	return wails.Run(&options.App{
		Title: "bugmap", Width: 1280, Height: 800, MinWidth: 900, MinHeight: 560,
		AssetServer: &assetserver.Options{Assets: frontend.Bundle(), Handler: api},
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: true},
		// With acceleration, the window is blank on some of NVIDIA's drivers.
		Linux: &linux.Options{ProgramName: "bugmap", Icon: frontend.Icon(), WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{},
		OnStartup: func(app context.Context) {
			context.AfterFunc(ctx, func() { window.Quit(app) })
			server.Offer(api, "chooseFolder", func(context.Context, struct{}) (string, error) {
				home, _ := os.UserHomeDir() // else GTK starts among recent files, where it takes no typed path
				return window.OpenDirectoryDialog(app, window.OpenDialogOptions{Title: "Open a folder", DefaultDirectory: home})
			})
			server.Offer(api, "chooseLog", func(context.Context, struct{}) (string, error) {
				home, _ := os.UserHomeDir()
				logs := []window.FileFilter{{DisplayName: "Study logs (*.jsonl)", Pattern: "*.jsonl"}}
				return window.OpenFileDialog(app, window.OpenDialogOptions{Title: "Open a study log", DefaultDirectory: home, Filters: logs})
			})
			// The window's browser saves no download.
			server.Offer(api, "savePicture", func(_ context.Context, picture []byte) (any, error) {
				home, _ := os.UserHomeDir()
				name, err := window.SaveFileDialog(app, window.SaveDialogOptions{Title: "Save a picture", DefaultDirectory: home, DefaultFilename: "bugmap.png"})
				if err != nil || name == "" {
					return nil, err
				}
				return nil, os.WriteFile(name, picture, 0o666)
			})
		},
	})
}
