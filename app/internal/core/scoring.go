package core

import (
	"bugmap/app/internal/scan"
	"bugmap/plugins/sdk"
)

// Context is how much the model reads in one pass.
type Context = scan.Context

// Scoring says how the model's tokens become the scores of a file.
type Scoring = scan.Options

// LineScoring gives the options that score lines with no weights, as a diagnosis and the lab have them scored.
func (c *Core) LineScoring() Scoring {
	return Scoring{Unit: sdk.ByLine, Reduction: sdk.Sum, Plugins: c.plugins, Cache: c.Cache(), Notice: c.Notice}
}

// scoring gives the options that a config.toml asks for.
func (c *Core) scoring(config Config) Scoring {
	options := c.LineScoring()
	options.Unit = config.Unit
	options.Context = config.Context
	return options
}
