// Package core is the one way into the product. The command line, the app and the editor server parse what the user
// asks for, call a Core, and show what it gives. It imports the tasks and all below them, and knows no front end.
package core

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
)

// Options are the user's, and never come from a project.
type Options struct {
	// Version is bugmap's, which reports and shards record.
	Version string
	// Home is the folder of the user's settings, trust and undo journal. The default is in their configuration folder.
	Home string
	// Engine chooses the model and the device. Its Cache and Notice are the core's to set.
	Engine EngineOptions
	// RefuseNearbyModel is for a model whose name comes from saved settings: see CheckNotNearby.
	RefuseNearbyModel bool
	// NoCache has scores and history neither read from the cache nor kept in it.
	NoCache bool
	// NoHistory ranks without favouring code that has changed often.
	NoHistory bool
	// Plugins, if set, is used in place of the user's plugins, and is not closed.
	Plugins *Plugins
	// FindSandbox, if set, stands in for trying which sandbox works.
	FindSandbox func(context.Context) (_ Sandbox, weaker []string)
	// Notice, if set, is told of trouble that stops nothing, such as a fallback.
	Notice func(message string)
}

// Plugins is the host of the built-in and the installed plugins.
type Plugins = plugins.Host

// Core owns what all work shares: the plugins, the cache, the user's folder and one engine. It is safe for concurrent
// use.
type Core struct {
	options Options
	plugins *Plugins
	// store opens the cache at its first use. It gives nil, which holds nothing, if there can be none.
	store func() *cache.Store

	mutex    sync.Mutex // guards the rest
	listener Listener
	engine   *sharedEngine
}

// Listener is told what happens in the background. Its functions may be nil, and are called from any goroutine.
type Listener struct {
	Notice func(message string)
	Engine func(EngineStatus)
}

// New reads the plugins' manifests. It opens no model, and uses no network, until something has to be scored.
func New(options Options) (*Core, error) {
	c := &Core{options: options, plugins: options.Plugins, listener: Listener{Notice: options.Notice}}
	c.store = sync.OnceValue(c.openCache)
	c.engine = newSharedEngine(c, options.Engine)
	if c.plugins != nil {
		return c, nil
	}
	host, err := openPlugins(c.Notice)
	if err != nil {
		return nil, err
	}
	c.plugins = host
	return c, nil
}

// Close stops the work that has the engine, waits for it, and releases the engine and the plugins.
func (c *Core) Close() error {
	err := c.shared().close()
	if c.options.Plugins == nil {
		c.plugins.Close()
	}
	return err
}

// Listen replaces Options.Notice, for a front end that starts after the core.
func (c *Core) Listen(listener Listener) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.listener = listener
}

func (c *Core) listening() Listener {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.listener
}

// Notice tells the user of trouble that stopped nothing.
func (c *Core) Notice(message string) {
	if notice := c.listening().Notice; notice != nil {
		notice(message)
	}
}

// Plugins gives the host, for the lab and for teaching.
func (c *Core) Plugins() *Plugins { return c.plugins }

// Cache gives the cache of scores and history. It is nil, and holds nothing, with NoCache or if there can be none.
func (c *Core) Cache() *cache.Store {
	if c.options.NoCache {
		return nil
	}
	return c.store()
}

func (c *Core) openCache() *cache.Store {
	store, err := cache.Open()
	if err != nil {
		c.Notice(fmt.Sprintf("scores are not being cached: %v", err))
	}
	return store
}

// Home gives the folder of the user's settings, which need not exist yet. A user with none can still scan.
func (c *Core) Home() (string, error) {
	if c.options.Home != "" {
		return c.options.Home, nil
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(config, "bugmap"), nil
}
