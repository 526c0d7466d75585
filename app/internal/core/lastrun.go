package core

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

// storedRun is the last run of a project's tests, with hashes of all that it depended on.
type storedRun struct {
	// Inputs is of the project and the options, and Tools of what the tests use outside the project.
	Inputs, Tools string
	Saved         *repair.Saved
}

// lastRun is where a plan's run is kept. A nil one has none, and keeps none.
type lastRun struct {
	root string
	// stored has the hashes as they are now, and Saved if the run that is kept was of the same inputs.
	stored      storedRun
	storedTools string
}

// findLastRun must come before the project is copied, so that a change during the run is seen as one by the next.
func (p *Plan) findLastRun(ctx context.Context, options repair.Options, fresh bool) *lastRun {
	if p.core.Cache() == nil {
		return nil
	}
	run := &lastRun{root: p.Root, stored: storedRun{Inputs: p.hashInputs(ctx, options)}}
	var kept storedRun
	if !fresh && cache.ReadRun(p.Root, &kept) && kept.Inputs == run.stored.Inputs {
		run.stored.Saved = kept.Saved
		run.storedTools = kept.Tools
	}
	return run
}

// savedFor gives the run to go on from with a harness, or nil.
func (r *lastRun) savedFor(harness *Harness) *repair.Saved {
	if r == nil {
		return nil
	}
	hash := sha256.New()
	harness.WriteStamp(hash)
	r.stored.Tools = string(hash.Sum(nil))
	if r.stored.Tools != r.storedTools {
		r.stored.Saved = nil
	}
	return r.stored.Saved
}

func (r *lastRun) hasPassingEdit() bool {
	return r != nil && r.stored.Saved != nil && r.stored.Saved.HasPassingEdit()
}

func (r *lastRun) keep(saved *repair.Saved) error {
	r.stored.Saved = saved
	return cache.KeepRun(r.root, r.stored)
}

// Stamp changes with anything in the project or the request that could make a run of its tests differ.
func (p *Plan) Stamp(ctx context.Context) string { return p.hashInputs(ctx, p.SessionOptions()) }

// WatchTests gives a function that reports whether a file of tests differs from what it is now. It outlives the plan.
func (p *Plan) WatchTests() (haveChanged func() bool) {
	hashTests := func() string {
		hash := sha256.New()
		for _, name := range p.Files {
			if p.isTestFile(name) && p.core.plugins.ForFile(name) != nil {
				content, err := source.Location{Root: p.Root, Name: name, Path: name}.Bytes()
				fmt.Fprintln(hash, name, err, string(content))
			}
		}
		return string(hash.Sum(nil))
	}
	before := hashTests()
	return func() bool { return hashTests() != before }
}

func (p *Plan) hashInputs(ctx context.Context, options repair.Options) string {
	hash := sha256.New()
	settled := options.WithDefaults()
	engine := p.core.EngineOptions()
	inputs := []any{
		p.Root,
		p.request.Sandbox,
		p.request.Grants,
		cmp.Or(p.request.MemoryBytes, DefaultTestMemory),
		settled.Formula,
		settled.Budget,
		settled.TestTimeout,
		options.Order,
		options.Trace,
		p.request.Issue,
		p.request.Like,
		p.core.options.NoHistory,
		cmp.Or(engine.Model, DefaultModel),
		cmp.Or(engine.Probe, ShippedProbe),
		cmp.Or(options.Scan.Method, score.Fused),
		cmp.Or(options.Scan.Context, scan.FunctionContext),
		options.Scan.Reduction,
		slices.DeleteFunc(slices.Clone(p.Files), p.InScope),
		slices.DeleteFunc(slices.Clone(p.Files), p.NamesFile),
	}
	if p.since != nil {
		inputs = append(inputs, p.since.ID)
	}
	for _, base := range p.recent {
		inputs = append(inputs, base.ID)
	}
	for _, suite := range p.Suites {
		inputs = append(inputs, suite.Suite)
	}
	for _, plugin := range slices.Concat(p.core.plugins.Plugins(), p.core.plugins.Runners()) {
		inputs = append(inputs, plugin.Hash())
	}
	_ = json.NewEncoder(hash).Encode(inputs) // it is all plain data
	// Another build of bugmap may have gathered other facts, or have stored them otherwise.
	program, _ := os.Executable()
	for _, path := range []string{program, engine.Model, engine.Probe} {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
		}
	}
	p.writeTree(ctx, hash)
	return string(hash.Sum(nil))
}

// writeTree writes the content of the project's source, and the size and time of every other file, as tests may read
// ignored ones too.
func (p *Plan) writeTree(ctx context.Context, w io.Writer) {
	_ = filepath.WalkDir(p.Root, func(path string, entry fs.DirEntry, err error) error {
		name := project.NameIn(p.Root, path)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			fmt.Fprintln(w, name, err)
		case entry.IsDir() && name != "." && project.IsToolFolder(entry.Name()):
			return filepath.SkipDir
		case entry.IsDir():
			fmt.Fprintln(w, name)
		default:
			p.writeFile(w, name, entry)
		}
		return nil
	})
}

func (p *Plan) writeFile(w io.Writer, name string, entry fs.DirEntry) {
	info, err := entry.Info()
	if err != nil {
		return
	}
	fmt.Fprintln(w, name, info.Size(), info.Mode())
	_, isListed := slices.BinarySearch(p.Files, name)
	if isListed && info.Mode().IsRegular() && p.core.plugins.ForFile(name) != nil {
		content, err := source.Location{Root: p.Root, Name: name, Path: name}.Bytes()
		if err == nil {
			_, _ = w.Write(content) // a hash takes all
			return
		}
	}
	fmt.Fprintln(w, info.ModTime().UnixNano())
}
