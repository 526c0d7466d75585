package core

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
)

type (
	// Workspace says where a project's top is, and where its settings and the decisions about it are kept.
	Workspace = project.Workspace
	// Listing is the source files under some paths, and what was passed over.
	Listing = project.Listing
)

// NameIn gives a real path from the top of a folder, with slashes.
func NameIn(folder, path string) string { return project.NameIn(folder, path) }

// RealPathOf gives the real path of an entry of a folder, even if it is a link itself.
func RealPathOf(path string) string { return project.RealPathOf(path) }

// Project is all that a project adds to the model's scores, as it was when it was opened: its config.toml, and the
// weights of its functions. Every front end scores through one, so that all give the same findings. It is safe for
// concurrent use.
type Project struct {
	Workspace Workspace
	Config    Config

	core *Core
	// head is the latest commit, or "" if there is none, or if history does not count.
	head string

	mutex      sync.Mutex // guards the rest
	history    *churn.History
	hasHistory bool
}

// OpenProject reads the settings of a workspace whose Root is set. Its history is read at the first need.
func (c *Core) OpenProject(workspace Workspace) (*Project, error) {
	config, err := c.readConfig(workspace, nil)
	if err != nil {
		return nil, suggestDisregarding(workspace, err)
	}
	return c.newProject(workspace, config), nil
}

func suggestDisregarding(workspace Workspace, err error) error {
	if workspace.Disregard {
		return err
	}
	return fmt.Errorf("%w\n--no-project-config scans without the project's own settings and decisions", err)
}

func (c *Core) newProject(workspace Workspace, config Config) *Project {
	p := &Project{Workspace: workspace, Config: config, core: c}
	if !c.options.NoHistory {
		p.head = headOf(workspace.Repository())
	}
	return p
}

// headOf is "" on any trouble, which reading the history tells of.
func headOf(top string) string {
	if top == "" {
		return ""
	}
	repository, err := vcs.OpenRepository(top)
	if err != nil {
		return ""
	}
	defer repository.Close()
	head, _ := repository.Head()
	return head
}

// Close lets go of the repository. Work that is still under way goes on without history.
func (p *Project) Close() {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.history.Close()
	p.history = nil
	p.hasHistory = true
}

// ScoresAs reports whether two openings of a project give a file the same findings.
func (p *Project) ScoresAs(other *Project) bool {
	return other != nil && p.head == other.head && p.Config.Unit == other.Config.Unit &&
		p.Config.Context == other.Config.Context && p.Config.MinScore == other.Config.MinScore
}

// List finds the source files under some paths, less those that the project ignores.
func (p *Project) List(ctx context.Context, paths ...string) (Listing, error) {
	return p.Workspace.List(ctx, paths, p.core.isSource, p.core.Notice)
}

// CheckScanned gives a Skipped for a file, named from the top of the project, that List would pass over.
func (c *Core) CheckScanned(workspace Workspace, name string) error {
	skip, err := workspace.SkipReason(name, c.isSource, c.Notice)
	if err != nil || skip.Reason == "" {
		return err
	}
	detail := fmt.Sprintf("a scan passes over %s (%s)", skip.Path, skip.Note())
	return Skipped{Skip: source.Skip{Path: name, Detail: detail}}
}

// readHistory must come before ranker and weigh. It fails only if ctx ends, and can then be tried again.
func (p *Project) readHistory(ctx context.Context) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.hasHistory || p.core.options.NoHistory {
		return nil
	}
	history := churn.UpTo(ctx, p.Workspace.Repository(), "HEAD", p.core.Cache(), p.core.Notice)
	if ctx.Err() != nil {
		history.Close()
		return ctx.Err()
	}
	p.history = history
	p.hasHistory = true
	return nil
}

// ranker takes what gives a file's real path. It serves one goroutine at a time, so whoever shares p holds the lock.
func (p *Project) ranker(realPath func(shown string) string) *rank.Ranker {
	top := cmp.Or(p.Workspace.Repository(), p.Workspace.Root)
	nameOf := func(shown string) string { return project.NameIn(top, realPath(shown)) }
	return rank.New(nameOf, p.history, p.core.plugins.Conventions().GeneratedFiles)
}

// weigh scales the scores of the file at a location, whose Root and Name say where it is.
func (p *Project) weigh(at source.Location, file *source.File, scored *report.Scored) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ranker(func(string) string { return filepath.Join(at.Root, at.Name) }).Weigh(file, scored)
}

// ScanEvents are what ScanFiles tells as it goes.
type ScanEvents struct {
	// Progress is told the bytes that the model has read and has to read.
	Progress func(done, total int64)
	// Scored is called with each file as it is finished.
	Scored func(*source.File, report.Scored)
	// Estimated, if set, asks for a first map. It is called whenever a file that is not finished has new scores.
	Estimated func(*source.File, report.Scored)
}

// ScanFiles scores listed files in their order or, with a first map, by their promise. It shares the engine between
// batches. It gives the files that were skipped, among them those that were not reached before ctx ended.
func (p *Project) ScanFiles(
	ctx context.Context,
	files []source.Location,
	events ScanEvents,
) (skipped []source.Skip, err error) {
	if err := p.readHistory(ctx); err != nil {
		return nil, err
	}
	locations := map[string]source.Location{}
	for _, location := range files {
		locations[location.Path] = location
	}
	options := p.core.scoring(p.Config)
	options.Top = 1 // the findings come through FileDone
	options.Weigh = func(file *source.File, scored *report.Scored) { p.weigh(locations[file.Path], file, scored) }
	options.Slips = true
	options.FirstMap = events.Estimated != nil
	options.FileEstimated = events.Estimated
	options.FileDone = func(file *source.File, scored report.Scored) {
		if scored.UnreadLines == 0 {
			events.Scored(file, scored)
		}
	}
	err = p.core.UseEngine(ctx, func(ctx context.Context, eng *Engine, yield func()) error {
		options.Progress = thenYield(events.Progress, yield)
		result, err := scan.Scan(ctx, eng, Listing{Files: files}, options)
		if err == nil {
			skipped = result.Skipped
		}
		return err
	})
	return skipped, err
}

// thenYield takes a progress that may be nil.
func thenYield(progress func(done, total int64), yield func()) func(done, total int64) {
	return func(done, total int64) {
		if progress != nil {
			progress(done, total)
		}
		yield()
	}
}
