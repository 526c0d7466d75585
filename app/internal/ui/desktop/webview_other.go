//go:build (desktop || dev) && !windows

package desktop

import (
	"context"

	"bugmap/app/internal/ui/web"
)

// fallback is nil, as the program is linked to its web view.
func fallback() func(context.Context, *web.App) error { return nil }
