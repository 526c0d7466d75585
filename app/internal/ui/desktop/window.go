//go:build desktop || dev

package desktop

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	window "github.com/wailsapp/wails/v2/pkg/runtime"

	"bugmap/app/internal/ui/web"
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
func Run(ctx context.Context, app *web.App) error {
	if run := fallback(); run != nil {
		return run(ctx, app)
	}
	api := web.NewAPI(app)
	closing := newClosing()
	return wails.Run(&options.App{
		Title:       "bugmap",
		Width:       1280,
		Height:      800,
		MinWidth:    900,
		MinHeight:   560,
		AssetServer: &assetserver.Options{Assets: frontend.Bundle(), Handler: api},
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: true},
		// With acceleration, the window is blank on some of NVIDIA's drivers.
		Linux: &linux.Options{
			ProgramName:      "bugmap",
			Icon:             frontend.Icon(),
			WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
		Mac:           &mac.Options{},
		OnBeforeClose: func(context.Context) bool { return closing.shouldPrevent() },
		OnStartup: func(wailsCtx context.Context) {
			handleDialogs(wailsCtx, api)
			context.AfterFunc(ctx, func() {
				// Wails would swallow the second Ctrl-C, which must kill.
				signal.Reset(os.Interrupt, syscall.SIGTERM)
				window.Quit(wailsCtx)
			})
			if runtime.GOOS == "linux" {
				window.WindowGetSize(wailsCtx) // only GTK's loop answers this
			}
			close(closing.loopRuns)
		},
	})
}
