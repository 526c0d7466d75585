package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// Setting is a line of config.toml: the default of the flag of scan that has its name.
type Setting struct{ File, Name, Value string }

// settable is all that a project may choose. Each takes a number or one of a few fixed words, so none can name a
// program, a plugin, a model, a server or a path.
var settable = []string{"top", "min-score", "fail-on", "unit", "context"}

// configLimit is in bytes. The parser recurses into nested values, so its input is kept short.
const configLimit = 16 << 10

// Config gives the settings in force, of which a later one wins. Any other key gets a notice, and has no effect.
func (w Workspace) Config(notice func(string)) (settings []Setting, err error) {
	err = w.eachSetting("config.toml", notice, func(path, text string) error {
		if len(text) > configLimit {
			return fmt.Errorf("the limit is %d KiB", configLimit>>10)
		}
		var values map[string]any
		if _, err := toml.Decode(text, &values); err != nil {
			return err
		}
		var refused []string
		for _, key := range slices.Sorted(maps.Keys(values)) {
			switch name, value := strings.ReplaceAll(strings.ToLower(key), "_", "-"), fmt.Sprint(values[key]); {
			case slices.Contains(settable, name):
				settings = append(settings, Setting{path, name, value})
			case name != "version":
				refused = append(refused, key)
			case value != "1":
				return errors.New("this bugmap knows only version 1 of it")
			}
		}
		if len(refused) > 0 {
			notice(
				fmt.Sprintf(
					"%s may set only %s, so these had no effect: %s",
					path,
					strings.Join(settable, ", "),
					strings.Join(refused, ", "),
				),
			)
		}
		return nil
	})
	return settings, err
}
