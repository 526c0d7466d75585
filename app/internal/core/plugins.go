package core

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
)

// pluginFolder holds the plugins that the user installed. It is never inside a scanned project.
func pluginFolder() (string, error) {
	if folder := os.Getenv("BUGMAP_PLUGINS"); folder != "" {
		return folder, nil
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w: set BUGMAP_PLUGINS", err)
	}
	return filepath.Join(folder, "bugmap", "plugins"), nil
}

// openPlugins works for a user with no home folder too, who has no plugins and no cache.
func openPlugins(notice func(string)) (*Plugins, error) {
	options := plugins.Options{Notify: notice}
	options.InstallDir, _ = pluginFolder()
	if folder, err := cache.Folder(); err == nil {
		options.CacheDir = filepath.Join(folder, "plugins")
	}
	return plugins.Open(options)
}

// isSource reports whether some plugin knows the language of a file.
func (c *Core) isSource(name string) bool { return c.plugins.ForFile(name) != nil }

// ListPlugins gives the language plugins and then the runners, the preferred first.
func (c *Core) ListPlugins() []*plugins.Plugin {
	return append(c.plugins.Plugins(), c.plugins.Runners()...)
}

// InstallPlugin copies a plugin's folder among the user's. It gives the plugin's name, and the hash that pins its
// module. wantedHash, if set, refuses any other.
func InstallPlugin(from, wantedHash string) (name, hash string, err error) {
	folder, err := pluginFolder()
	if err != nil {
		return "", "", err
	}
	manifest, err := plugins.Install(folder, from, wantedHash)
	if err != nil {
		return "", "", err
	}
	return manifest.Name, manifest.SHA256, nil
}

// RemovePlugin removes one that the user installed.
func RemovePlugin(name string) error {
	folder, err := pluginFolder()
	if err != nil {
		return err
	}
	return plugins.Remove(folder, strings.ToLower(name))
}

// PluginCheck is how a plugin did in the conformance suite.
type PluginCheck struct {
	Name string
	// Rules is how many were tried.
	Rules  int
	Broken []BrokenRule
}

// BrokenRule is one that a plugin does not keep.
type BrokenRule struct {
	Rule string
	Err  error
}

// CheckPlugin tries a plugin, or the one in a folder, on its own example and on some files of correct source.
func (c *Core) CheckPlugin(ctx context.Context, nameOrFolder string, samplePaths []string) (*PluginCheck, error) {
	var samples []plugins.Sample
	for _, path := range samplePaths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		samples = append(samples, plugins.Sample{Name: path, Text: []byte(source.Decode(content))})
	}
	plugin := c.plugins.Named(strings.ToLower(nameOrFolder))
	if plugin == nil {
		var err error
		plugin, err = c.plugins.Load(nameOrFolder)
		if err != nil {
			return nil, fmt.Errorf("%s names no plugin, and as a folder: %w", nameOrFolder, err)
		}
	}
	results, err := plugin.Check(ctx, samples...)
	if err != nil {
		return nil, err
	}
	check := &PluginCheck{Name: plugin.Manifest().Name, Rules: len(results)}
	for _, result := range results {
		if result.Err != nil {
			check.Broken = append(check.Broken, BrokenRule{result.Rule, result.Err})
		}
	}
	return check, nil
}
