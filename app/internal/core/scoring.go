package core

import (
	"bugmap/app/internal/locate"
	"bugmap/plugins/sdk"
)

// Context is how much the model reads in one pass.
type Context = locate.Context

// LineScoring gives the options that score lines with no weights, as a diagnosis and the lab have them scored.
func (c *Core) LineScoring() locate.Options {
	return locate.Options{Unit: sdk.ByLine, Reduction: sdk.Sum, Plugins: c.plugins, Cache: c.Cache(), Notice: c.Notice}
}
