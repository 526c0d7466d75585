// Package plugins runs the sandboxed WebAssembly plugins that hold all that bugmap knows about languages and
// their test tools.
// It imports nothing else of bugmap; its data types are in [bugmap/plugins/sdk].
//
// A program calls [HandOver] first, opens a [Host], picks a [Plugin] by a file's name and asks it for an outline,
// scores or edits. Every reply is checked before it is returned. A plugin that misbehaves gives a [*Failure], and
// the host stays usable.
package plugins

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"bugmap/plugins/internal/sandbox"
	"bugmap/plugins/internal/store"
	"bugmap/plugins/sdk"
)

//go:embed languages/*/plugin.json languages/*/plugin.wasm.zst runners/*.json runners/runners.wasm.zst
var builtinFiles embed.FS

// HandOver must be the first call in main, and in the TestMain of every package whose tests use a [Host]. Plugins
// run in a second copy of the program; in that copy, HandOver runs them and never returns.
func HandOver() { sandbox.HandOver() }

// Options set up a [Host]. The zero value gives the built-in plugins, compiled anew in every process.
type Options struct {
	// InstallDir holds the plugins that the user installed. It need not exist.
	InstallDir string
	// CacheDir keeps compiled modules. They are machine code, so it must be a folder that only the user can write.
	CacheDir string
	// Notify is told what the host had to do without: a damaged plugin, the cache. Several goroutines may call it.
	Notify func(message string)

	// These cap one call. Zero means 512 MiB, 64 MiB and 20 seconds.
	MaxMemoryBytes int
	MaxOutputBytes int
	MaxTime        time.Duration
}

// Host holds the plugins, and the processes that run them: one for each call in progress, up to GOMAXPROCS.
// It is safe for concurrent use.
type Host struct {
	pool    *sandbox.Pool
	plugins []*Plugin
	// ofScripts read the scripts in files of markup.
	ofScripts   []*Plugin
	conventions []sdk.Conventions
}

// Open reads the manifests. It loads no module and starts no process until a plugin is called.
func Open(options Options) (*Host, error) {
	if options.MaxMemoryBytes < 0 || options.MaxOutputBytes < 0 || options.MaxTime < 0 {
		return nil, errors.New("a cap on plugins is negative")
	}
	notify := options.Notify
	if notify == nil {
		notify = func(string) {}
	}
	limits := sandbox.Limits{
		Memory: cmp.Or(options.MaxMemoryBytes, 512<<20),
		Output: cmp.Or(options.MaxOutputBytes, 64<<20),
		Time:   cmp.Or(options.MaxTime, 20*time.Second),
	}
	host := &Host{pool: sandbox.NewPool(runtime.GOMAXPROCS(0), limits, options.CacheDir, notify)}
	if options.InstallDir != "" {
		entries, problems := store.Installed(options.InstallDir)
		for _, entry := range entries {
			host.plugins = append(host.plugins, host.newPlugin(entry, false))
			host.conventions = append(host.conventions, entry.Manifest.Conventions)
		}
		for _, problem := range problems {
			notify(problem.Error())
		}
	}
	builtins, err := readBuiltins()
	host.addBuiltins(builtins)
	host.shareTemplates(builtins, notify)
	for _, plugin := range host.Plugins() {
		for _, pattern := range plugin.entry.Manifest.ScriptFiles {
			host.ofScripts = append(host.ofScripts, host.forScripts(plugin, pattern))
		}
	}
	return host, err
}

func readBuiltins() (entries []store.Entry, err error) {
	manifests, err := fs.Glob(builtinFiles, "*/*/"+sdk.ManifestFile)
	if err != nil {
		return nil, err
	}
	runners, err := fs.Glob(builtinFiles, "runners/*.json")
	if err != nil {
		return nil, err
	}
	for _, manifest := range append(manifests, runners...) {
		folder, err := fs.Sub(builtinFiles, path.Dir(manifest))
		if err != nil {
			return nil, err
		}
		entry, err := store.Read(folder, path.Base(manifest))
		if err != nil {
			return nil, fmt.Errorf("built-in %s: %w", manifest, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (h *Host) addBuiltins(builtins []store.Entry) {
	for _, entry := range builtins {
		h.conventions = append(h.conventions, entry.Manifest.Conventions)
		if h.Named(entry.Manifest.Name) == nil {
			h.plugins = append(h.plugins, h.newPlugin(entry, true))
		}
	}
}

// shareTemplates gives each plugin the templates that it takes from a built-in one, even if that has been replaced.
func (h *Host) shareTemplates(builtins []store.Entry, notify func(string)) {
	ownTemplates := map[string]sdk.Templates{}
	for _, entry := range builtins {
		if entry.Manifest.TemplatesFrom == "" {
			ownTemplates[entry.Manifest.Name] = entry.Manifest.Templates
		}
	}
	for _, plugin := range h.plugins {
		manifest := &plugin.entry.Manifest
		templates, isFound := ownTemplates[manifest.TemplatesFrom]
		if isFound {
			manifest.Templates = templates
		} else if manifest.TemplatesFrom != "" {
			notify(fmt.Sprintf("the plugin %s gets no templates from %s: name a built-in plugin that has its own",
				manifest.Name, manifest.TemplatesFrom))
		}
	}
}

// Close stops the calls in progress, and returns when the host's processes have ended.
func (h *Host) Close() { h.pool.Close() }

// Plugins lists the language plugins in the order that they are preferred: installed, then built in, each by name.
// An installed plugin replaces a built-in one of its name.
func (h *Host) Plugins() []*Plugin { return h.ofKind(sdk.LanguageKind) }

// Runners lists the runner plugins, in the same order.
func (h *Host) Runners() []*Plugin { return h.ofKind(sdk.RunnerKind) }

func (h *Host) ofKind(kind sdk.Kind) []*Plugin {
	return slices.DeleteFunc(slices.Clone(h.plugins), func(p *Plugin) bool { return p.entry.Manifest.Kind != kind })
}

// Named gives the plugin of that name, or nil.
func (h *Host) Named(name string) *Plugin {
	return h.first(func(m *sdk.Manifest) bool { return m.Name == name })
}

// ForFile gives the plugin that outlines files of that name, in any letter case, or nil. It reads no file.
func (h *Host) ForFile(name string) *Plugin {
	base := strings.ToLower(filepath.Base(name))
	matches := func(pattern string) bool {
		matched, err := path.Match(strings.ToLower(pattern), base)
		return matched && err == nil
	}
	for _, plugins := range [][]*Plugin{h.plugins, h.ofScripts} {
		for _, plugin := range plugins {
			if slices.ContainsFunc(plugin.entry.Manifest.Files, matches) {
				return plugin
			}
		}
	}
	return nil
}

// ForReduction gives the plugin to aggregate with: preferred if it offers the reduction, or else the first that
// does, or nil. Any plugin can aggregate over any outline, and preferred may be nil.
func (h *Host) ForReduction(reduction sdk.Reduction, preferred *Plugin) *Plugin {
	offers := func(m *sdk.Manifest) bool { return slices.Contains(m.Reductions, reduction) }
	if preferred != nil && offers(&preferred.entry.Manifest) {
		return preferred
	}
	return h.first(offers)
}

func (h *Host) first(suits func(*sdk.Manifest) bool) *Plugin {
	for _, plugin := range h.plugins {
		if suits(&plugin.entry.Manifest) {
			return plugin
		}
	}
	return nil
}
