// Package sandbox runs a project's test commands on a private copy, isolated as well as the system allows.
// docs/security.md says what each kind stops. Of bugmap it imports only the plugins' contract.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"bugmap/plugins/sdk"
)

// What a zero in [Options] stands for.
const (
	DefaultMemoryBytes = 4 << 30
	DefaultOutputBytes = 128 << 20
	DefaultCopyBytes   = 2 << 30
)

// Grants are what the user allows beyond the copy.
type Grants struct {
	// Loopback lets commands reach the host's servers. On Linux that opens the whole network.
	Loopback bool
	// Env holds NAME, to pass on the user's value, or NAME=VALUE.
	Env []string
	// Paths are readable and writable, and their sockets can be reached. One that ends in [ReadOnly] is only readable.
	Paths []string
}

// ReadOnly ends a granted path that tests may not change.
const ReadOnly = ":ro"

// SplitPaths gives the granted paths by what tests may do, without the mark.
func (g Grants) SplitPaths() (writable, readable []string) {
	for _, path := range g.Paths {
		if plain, isReadOnly := strings.CutSuffix(path, ReadOnly); isReadOnly {
			readable = append(readable, plain)
		} else {
			writable = append(writable, path)
		}
	}
	return writable, readable
}

// AllPaths gives them together.
func (g Grants) AllPaths() []string { return slices.Concat(g.SplitPaths()) }

// Options shape a [Box].
type Options struct {
	// Kind is [Best] if empty.
	Kind   Kind
	Grants Grants
	// MemoryBytes caps the resident memory of a command with all its children.
	MemoryBytes int64
	// OutputBytes caps what a command has written that is not yet received.
	OutputBytes int
	// CopyBytes caps the size of the copy.
	CopyBytes int64
	// Cache is a host folder that outlasts the run, and is writable inside. If empty, it is temporary.
	Cache string
	// Folders say which folders are not simply copied.
	Folders []sdk.FolderRule
	// Omit, if set, keeps files and folders out of the copy. It gets their paths in the project, with slashes, and is
	// not asked about what is shown read-only.
	Omit func(name string) bool
	// IsIgnored, if set, tells of the files and folders that hold none of the project's own files. It gets paths as Omit
	// does. Those that are large are shown read-only.
	IsIgnored func(name string) bool
	// Notify hears of what was left out or uncovered, once for each.
	Notify func(string)
}

// View is what one command may read.
type View struct {
	// Show lists folders or files that become readable. Those that do not exist are passed over.
	Show []string
	// Env is added to the environment, as NAME=VALUE.
	Env []string
	// SeesAll is for finding toolchains: all is readable, and the environment is the user's. The network and writing
	// are as closed as ever.
	SeesAll bool
	// Connections, which may be nil, counts the connections that the command fails to make.
	Connections *Connections

	placeholders []area
}

// Box is one copy of a project, and the commands that run on it. It is safe for concurrent use.
type Box struct {
	kind     Kind
	options  Options
	original string // with no symlinks
	alias    string // as the user spelled it
	store    *store
	cleaner  *cleaner

	project, scratch, cache, home, temp area
	dependencies                        []area
	// linksOut counts those that the user has been told of.
	linksOut int

	told sync.Map // by message

	writing  sync.Mutex
	modified map[string]time.Time // by path as seen: the latest time that a replaced or removed file had
	// remembered is nil until [Box.Remember]. It is by path in the project.
	remembered map[string]fileState
	isKept     func(name string) bool

	running   sync.RWMutex // held to read while a process starts, and to write while the box closes
	closed    bool
	processes sync.Map // by *Process
}

// Open copies a project. The caller must close the box.
func Open(ctx context.Context, project string, options Options) (*Box, error) {
	if !handedOver.Load() {
		return nil, errNoHandOver
	}
	options.MemoryBytes = cmp.Or(options.MemoryBytes, DefaultMemoryBytes)
	options.OutputBytes = cmp.Or(options.OutputBytes, DefaultOutputBytes)
	options.CopyBytes = cmp.Or(options.CopyBytes, DefaultCopyBytes)
	b := &Box{kind: options.Kind, options: options, modified: map[string]time.Time{}}
	if b.kind == "" {
		b.kind, _ = Best(ctx)
	} else if err := Try(ctx, b.kind); err != nil {
		return nil, fmt.Errorf("the sandbox %q cannot be used: %w", b.kind, err)
	}
	var err error
	if b.alias, err = filepath.Abs(project); err != nil {
		return nil, err
	}
	if b.original, err = filepath.EvalSymlinks(b.alias); err != nil {
		return nil, err
	}
	if err = b.checkGrants(); err != nil {
		return nil, err
	}
	if b.store, err = newStore(b.original); err != nil {
		return nil, err
	}
	if err = b.populate(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Box) checkGrants() error {
	grants := &b.options.Grants
	grants.Paths = slices.Clone(grants.Paths)
	for i, granted := range grants.Paths {
		path, isReadOnly := strings.CutSuffix(granted, ReadOnly)
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		resolved, err := filepath.EvalSymlinks(absolute)
		if err != nil {
			return fmt.Errorf("the path %s cannot be granted: %w", path, err)
		}
		// Only bubblewrap can cover the project with the copy.
		if (b.kind == Landlock || b.kind == Seatbelt) && within(b.original, resolved) && !isReadOnly {
			return fmt.Errorf(
				"the path %s cannot be granted under %s: tests could then change the project itself",
				path,
				b.kind,
			)
		}
		grants.Paths[i] = absolute + granted[len(path):]
	}
	return nil
}

func (b *Box) populate(ctx context.Context) (err error) {
	if b.cleaner, err = startCleaner(b.store.folder); err != nil {
		return err
	}
	for name, place := range map[string]*area{
		copyName: &b.project, "scratch": &b.scratch, "cache": &b.cache, "home": &b.home, "tmp": &b.temp,
	} {
		host := filepath.Join(b.store.folder, name)
		if name == "cache" && b.options.Cache != "" {
			host = b.options.Cache
		}
		if err = os.MkdirAll(host, 0o700); err != nil {
			return err
		}
		if host, err = realPath(host); err != nil {
			return err
		}
		*place = area{seen: host, host: host, writable: true}
		if b.kind == Bubblewrap {
			place.seen = "/run/bugmap/" + name
		}
	}
	if b.kind == Bubblewrap {
		b.project.seen = b.original
	}
	if within(b.original, b.cache.host) {
		return fmt.Errorf("the cache %s holds the project, which tests could then change", b.cache.host)
	}
	return b.copyProject(ctx)
}

// Kind is the sandbox in use.
func (b *Box) Kind() Kind { return b.kind }

// Root is the copy as commands see it. Under bubblewrap it is [Box.Original].
func (b *Box) Root() string { return b.project.seen }

// Original is the user's own folder, with symlinks resolved.
func (b *Box) Original() string { return b.original }

// Scratch is a writable folder outside the project, as commands see it.
func (b *Box) Scratch() string { return b.scratch.seen }

// Cache is [Options.Cache] as commands see it.
func (b *Box) Cache() string { return b.cache.seen }

// Close ends every process and removes the copy.
func (b *Box) Close() error {
	b.running.Lock()
	defer b.running.Unlock()
	if b.closed {
		return nil
	}
	b.closed = true
	for process := range b.processes.Range {
		process.(*Process).halt()
	}
	err := b.store.remove()
	b.cleaner.stop()
	return err
}

func (b *Box) notify(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if _, told := b.told.LoadOrStore(message, true); !told && b.options.Notify != nil {
		b.options.Notify(message)
	}
}
