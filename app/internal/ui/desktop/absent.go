//go:build !desktop && !dev

package desktop

import (
	"context"
	"errors"

	"bugmap/app/internal/ui/web"
)

// Built says whether this build has a window.
const Built = false

// Check says why no window can open.
func Check() error {
	return errors.New("this build has no window: use `bugmap serve`, or make one that has with `wails build`")
}

// Run fails as Check does.
func Run(context.Context, *web.App) error { return Check() }
