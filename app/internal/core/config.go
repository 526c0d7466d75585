package core

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bugmap/app/internal/scan"
	"bugmap/plugins/sdk"
)

// Config is what a project's config.toml may set. Each key is also a flag of scan.
type Config struct {
	// Top is how many findings a report lists, or 0 for all.
	Top      int
	MinScore float64
	// FailOn is none, any, new or confirmed.
	FailOn  string
	Unit    sdk.Unit
	Context Context
}

// The words that a Config takes, each with the default first.
var (
	FailOnChoices  = []string{"none", "any", "new", "confirmed"}
	UnitChoices    = []string{"line", "statement", "block", "function"}
	ContextChoices = []string{"function", "file"}
)

// DefaultConfig is that of a project with no config.toml.
func DefaultConfig() Config {
	return Config{Top: 10, FailOn: "none", Unit: sdk.ByLine, Context: scan.FunctionContext}
}

// readConfig applies a project's config.toml, and then the user's flags, which it takes by name.
func (c *Core) readConfig(workspace Workspace, flags map[string]string) (Config, error) {
	config := DefaultConfig()
	settings, err := workspace.Config(c.Notice)
	if err != nil {
		return config, err
	}
	for _, s := range settings {
		if _, isGiven := flags[s.Name]; isGiven {
			continue
		}
		if err := config.set(s.Name, s.Value); err != nil {
			return config, fmt.Errorf("%s has %s = %s: %w", s.File, s.Name, s.Value, err)
		}
	}
	return config, config.setAll(flags)
}

// setAll passes over the names that are no keys.
func (c *Config) setAll(values map[string]string) error {
	for name, value := range values {
		if err := c.set(name, value); err != nil {
			return fmt.Errorf("--%s %s: %w", name, value, err)
		}
	}
	return nil
}

func (c *Config) set(name, value string) (err error) {
	switch name {
	case "top":
		c.Top, err = ParseCount(value)
	case "min-score":
		c.MinScore, err = ParseScore(value)
	case "fail-on":
		c.FailOn, err = ParseChoice[string](value, FailOnChoices)
	case "unit":
		c.Unit, err = ParseChoice[sdk.Unit](value, UnitChoices)
	case "context":
		c.Context, err = ParseChoice[Context](value, ContextChoices)
	}
	return err
}

// ParseCount reads a whole number from 0 up.
func ParseCount(text string) (int, error) {
	value, err := strconv.ParseUint(text, 10, 30)
	if err != nil {
		return 0, errors.New("give a whole number from 0 to a billion")
	}
	return int(value), nil
}

// ParseScore reads a number from 0 to 1.
func ParseScore(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err == nil && value >= 0 && value <= 1 {
		return value, nil
	}
	return 0, errors.New("give a number from 0 to 1, such as 0.4")
}

// ParseChoice reads one of a few words, in any case.
func ParseChoice[Word ~string](text string, words []string) (Word, error) {
	word := strings.ToLower(text)
	if !slices.Contains(words, word) {
		return "", fmt.Errorf("choose from %s", strings.Join(words, ", "))
	}
	return Word(word), nil
}
