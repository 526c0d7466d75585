// Package findings decides what a scan reports. It applies suppressions, triage, the baseline and the changes once, so
// that no two formats can disagree, and it splits a scan into shards and joins them. It imports scan and the packages
// below it.
package findings

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// Options configure an audit.
type Options struct {
	Workspace project.Workspace
	Plugins   *plugins.Host
	// Version is bugmap's.
	Version string
	// Top is how many findings to list, or 0 for all. Those with a decision are listed besides, whatever their score.
	Top      int
	MinScore float64
	Only     report.Only
	// OfFailure is for a ranking by tests or a trace. Suppressions and the baseline do not apply to it.
	OfFailure bool
	Notice    func(message string)
}

// Audit is one scan, from its listing to its report.
type Audit struct {
	Options
	decisions []project.Decision
	baseline  *project.Baseline // or nil
	changes   *changes          // or nil
	// realPaths has the real path of each listed file, by the path that is shown.
	realPaths map[string]string
	// scope is the real paths that the user named.
	scope []string
	// files are by the path that is shown.
	files map[string]*File
	// These are set by Conclude.
	unapplied []unapplied
	placement *Placement
}

// Begin reads the triage and the baseline, so that an error in them is reported before the scan starts.
func Begin(options Options) (a *Audit, err error) {
	a = &Audit{Options: options, realPaths: map[string]string{}, files: map[string]*File{}}
	a.decisions, a.baseline, err = a.Workspace.Decided(a.Notice)
	if a.OfFailure {
		a.baseline = nil
	}
	return a, err
}

// HasBaseline reports whether findings can be new.
func (a *Audit) HasBaseline() bool { return a.baseline != nil }

// List finds the files to scan.
func (a *Audit) List(ctx context.Context, paths []string) (project.Listing, error) {
	listing, err := a.Workspace.List(
		ctx,
		paths,
		func(name string) bool { return a.Plugins.ForFile(name) != nil },
		a.Notice,
	)
	for _, location := range listing.Files {
		a.realPaths[location.Path] = filepath.Join(location.Root, location.Name)
	}
	a.scope = listing.Named
	return listing, err
}

// RealPath gives where a listed file is.
func (a *Audit) RealPath(path string) string { return a.realPaths[path] }

// Add takes a listed file as it is finished.
func (a *Audit) Add(file *source.File, scored report.Scored) {
	name := project.NameIn(a.Workspace.Root, a.realPaths[file.Path])
	a.files[file.Path] = a.triage().NewFile(context.Background(), name, file, scored)
}

func (a *Audit) triage() Triage { return Triage{a.Workspace, a.Plugins, a.Notice} }

// lapsed gives the decisions whose lines are gone, as far as this scan can tell.
func (a *Audit) lapsed(placement *Placement) []project.Decision {
	lapsed := []project.Decision{}
	isOutOfScope := a.outOfScope()
	for _, d := range placement.Decisions {
		if d.File == nil && !a.OfFailure && a.changes == nil && !isOutOfScope(d.Path) && !d.MayBeHidden {
			lapsed = append(lapsed, d.Decision)
		}
	}
	return lapsed
}

// AddAt takes a file that was not listed, with its real path and the one to show.
func (a *Audit) AddAt(place, shown string, file *source.File, scored report.Scored) {
	renamed := *file
	renamed.Path = shown
	a.realPaths[shown] = place
	a.Add(&renamed, scored)
}

// Conclude replaces the findings of the scan's report, each quoted with contextLines on either side.
func (a *Audit) Conclude(ctx context.Context, result *report.Report, contextLines int) {
	ctx = context.WithoutCancel(ctx) // a scan that was stopped is reported too
	about := &report.Audit{
		Tool:        a.Version,
		Project:     filepath.Base(a.Workspace.Root),
		Disregarded: a.Workspace.Disregard,
		Only:        a.Only,
		MinScore:    a.MinScore,
		Suppressed:  []report.Finding{},
		Sources:     map[string]*source.File{},
	}
	if a.changes != nil {
		about.Base = a.changes.base
		about.Staged = a.changes.staged
	}
	files := slices.Collect(maps.Values(a.files))
	placement := a.triage().Place(ctx, a.decisions, files...)
	a.placement = placement
	earlier := a.placeBaseline(ctx, files)
	top := a.top()
	about.NameOf = func(path string) string { return project.NameIn(top, a.realPathOf(path)) }
	for _, entry := range result.Files {
		file := a.files[entry.Path]
		about.Sources[entry.Path] = file.File
		findingsOf := placement.Findings
		if a.OfFailure {
			findingsOf = placement.FindingsOfFailure
		}
		isChanged := a.changedIn(ctx, file)
		for _, placed := range findingsOf(file) {
			finding := report.Finding{Path: file.Path, Unit: placed.Unit, Review: placed.Review}
			finding.Status = earlier.statusOf(placed)
			switch {
			case !isChanged(placed.Line.Line):
			case !a.OfFailure && placed.IsSilenced():
				about.Suppressed = append(about.Suppressed, finding)
			default:
				about.Everything = append(about.Everything, finding)
			}
		}
	}
	report.Rank(about.Everything)
	if !a.OfFailure {
		rank.FindFamilies(about.Everything, func(path string) *source.File { return a.files[path].File })
		a.unapplied = a.findUnapplied()
	}
	about.Ranked = len(about.Everything)
	about.Lapsed = a.lapsed(placement)
	if a.Only == report.Confirmed { // this report is for others to read, so it reveals no other finding
		about.Suppressed = []report.Finding{}
		about.Lapsed = []project.Decision{}
	}
	result.Findings = a.choose(about.Everything)
	result.Audit = about
	for i := range result.Findings {
		result.Findings[i].Quote(a.files[result.Findings[i].Path].File, contextLines)
	}
	if a.baseline != nil {
		about.Baseline = compare(result.Findings, earlier.fixed)
	}
}

// top is where the paths of SARIF and of the map start.
func (a *Audit) top() string { return cmp.Or(a.Workspace.Repository(), a.Workspace.Root) }

// realPathOf gives the real path of one that is shown, even if it was skipped or is a link itself.
func (a *Audit) realPathOf(path string) string {
	if place, isListed := a.realPaths[path]; isListed {
		return place
	}
	return project.RealPathOf(path)
}

// choose lists the best findings. A family takes one place, so that copies of one function do not fill the list.
func (a *Audit) choose(ranked []report.Finding) []report.Finding {
	type family struct {
		name   string
		status report.Status // a new copy must not hide behind an old one
	}
	listed := []report.Finding{}
	firsts := map[family]int{}
	taken := 0
	for _, f := range ranked {
		if a.Only == report.OnlyNew && f.Status != report.New ||
			a.Only == report.Confirmed && f.Verdict != project.Bug {
			continue
		}
		first, hasFirst := firsts[family{f.Family, f.Status}]
		switch isDecided, hasRoom := f.Verdict != "" || f.Comment != "", a.Top == 0 || taken < a.Top; {
		case hasFirst && !isDecided:
			listed[first].Copies = append(listed[first].Copies, f.Place())
		case isDecided || hasRoom && f.Score >= a.MinScore:
			if f.Family != "" && !hasFirst {
				firsts[family{f.Family, f.Status}] = len(listed)
			}
			listed = append(listed, f)
			taken++
		}
	}
	return listed
}
