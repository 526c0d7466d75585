//go:build (desktop || dev) && !windows

package desktop

import (
	"context"

	"bugmap/app/internal/workbench"
)

// fallback is nil, as the program is linked to its web view.
func fallback() func(context.Context, *workbench.Workbench) error { return nil }
