//go:build desktop || dev

package desktop

import (
	"context"
	"fmt"

	"github.com/pkg/browser"
	"github.com/wailsapp/go-webview2/webviewloader"
	"golang.org/x/sys/windows"

	"bugmap/app/internal/ui/web"
)

// oldestWebView is the one that Wails accepts. Without it, Wails would offer a download, and end.
const oldestWebView = "94.0.992.31"

// fallback gives what stands in for the window, or nil if there can be one.
func fallback() func(context.Context, *web.App) error {
	if hasWebView() {
		return nil
	}
	return runInBrowser
}

func hasWebView() bool {
	version, err := webviewloader.GetAvailableCoreWebView2BrowserVersionString("")
	if err != nil || version == "" {
		return false
	}
	order, err := webviewloader.CompareBrowserVersions(version, oldestWebView)
	return err == nil && order >= 0
}

// runInBrowser serves the page until the user closes a small window, as the program has no console to be stopped from.
func runInBrowser(ctx context.Context, app *web.App) error {
	s, err := web.Listen(app, 0)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		text := "This computer has no WebView2, so bugmap runs in your browser."
		if err := browser.OpenURL(s.Address()); err != nil {
			text += fmt.Sprintf(" That did not open (%v).", err)
		}
		text += "\n\n" + s.Address() + "\n\nCtrl+C copies this message. Press OK to quit bugmap."
		// If the box cannot be shown, nothing else could end the program.
		_, _ = windows.MessageBox(
			0,
			windows.StringToUTF16Ptr(text),
			windows.StringToUTF16Ptr("bugmap"),
			windows.MB_OK|windows.MB_ICONINFORMATION,
		)
	}()
	return s.Serve(ctx)
}
