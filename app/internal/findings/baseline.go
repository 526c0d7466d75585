package findings

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// placedBaseline is the baseline, placed on the files of a scan.
type placedBaseline struct {
	// placement is nil with no baseline. It leaves out the files that are unchanged.
	placement *Placement
	unchanged map[*File]bool
	fixed     []project.Decision
	// keepsSlips means that a function's kept line is its slip, if it had one. Baselines with no lines predate slips.
	keepsSlips bool
}

func (a *Audit) placeBaseline(ctx context.Context, files []*File) placedBaseline {
	b := placedBaseline{unchanged: map[*File]bool{}, fixed: []project.Decision{}}
	if a.baseline == nil {
		return b
	}
	var changed []*File
	isUnchanged := map[string]bool{}
	for _, f := range files {
		if a.baseline.Files[f.Name].Text == hashOf(f.File) {
			b.unchanged[f] = true
			isUnchanged[f.Name] = true
		} else {
			changed = append(changed, f)
		}
	}
	listed := map[Key]project.Decision{}
	for _, d := range a.baseline.Findings {
		listed[KeyOf(d)] = d
	}
	var entries []project.Decision
	isOutOfScope := a.outOfScope()
	for _, name := range slices.Sorted(maps.Keys(a.baseline.Files)) {
		// A file that is gone may have moved into the paths that were named.
		if isUnchanged[name] || isOutOfScope(name) && !a.isGone(name) {
			continue
		}
		file := a.baseline.Files[name]
		b.keepsSlips = b.keepsSlips || len(file.Lines) > 0
		for _, fingerprint := range file.Fingerprints {
			entry := listed[Key{name, fingerprint}]
			if line, isKept := file.Lines[fingerprint]; isKept {
				entry = project.Decision{Function: line.Function, Code: line.Code, Twin: line.Twin, Peers: line.Peers}
			}
			entry.Path = name
			entry.Fingerprint = fingerprint
			entries = append(entries, entry)
		}
	}
	b.placement = a.triage().Place(ctx, entries, changed...)
	b.placement.spread()
	for _, entry := range b.placement.Decisions {
		d, wasListed := listed[KeyOf(entry.Decision)]
		if wasListed && entry.File == nil && !isOutOfScope(d.Path) && !entry.MayBeHidden {
			b.fixed = append(b.fixed, d)
		}
	}
	return b
}

// spread moves entries out of a function that has several, to an equal line in a function that has none. An older
// baseline does not say which of two overloads a line was in, but it has one entry for each function.
func (p *Placement) spread() {
	for f, indexes := range p.onFile {
		regions := f.structure().regions
		entries := map[int]int{}
		for _, index := range indexes {
			entries[regions[p.Decisions[index].at.line]]++
		}
		for _, index := range indexes {
			d := &p.Decisions[index]
			for _, at := range f.find(d.Decision) {
				if entries[regions[d.at.line]] > 1 && entries[regions[at.line]] == 0 {
					entries[regions[d.at.line]]--
					entries[regions[at.line]]++
					d.at = at
				}
			}
		}
	}
}

// statusOf calls a finding new unless its function still has a line of the baseline. A slip must be on that very line.
func (b placedBaseline) statusOf(finding Finding) report.Status {
	f := finding.File
	if b.placement == nil {
		return ""
	}
	if b.unchanged[f] {
		return report.StillThere
	}
	for _, index := range b.placement.onFile[f] {
		s := f.structure()
		at := b.placement.Decisions[index].at
		line := keptLine(finding.Unit)
		if finding.Slip != nil && b.keepsSlips && at.line != line {
			continue
		}
		// A formatter can spread a short lambda over lines, and so give the entry's line another owner.
		isAround := at.function != "" && at.function == finding.Function && s.names[at.line][0] != at.function
		if s.regions[at.line] == s.regions[line] || s.compete(at.line, line) || isAround {
			return report.StillThere
		}
	}
	return report.New
}

// keptLine is the line by which a baseline knows a finding. That of a slip is the same under every unit.
func keptLine(finding score.Unit) int {
	if finding.Slip != nil {
		return finding.Slip.Line
	}
	return finding.Line.Line
}

// baselineOf keeps a line for every function and every run of code between functions: a listed finding's, the
// hottest, or else the first. Under another unit or model, any of them can have a finding.
func baselineOf(f *File, listed []report.Finding) project.BaselineFile {
	s := f.structure()
	lines := map[string]project.BaselineLine{}
	taken := map[string]bool{}
	covered := map[int]bool{}
	kept := map[position]bool{}
	keep := func(at position, fingerprint string) {
		if taken[fingerprint] || fingerprint == "" {
			fingerprint = f.unusedFingerprint(at, taken)
		}
		anchor := f.anchor(at, fingerprint)
		lines[fingerprint] = project.BaselineLine{
			Function: anchor.Function, Code: anchor.Code, Twin: anchor.Twin, Peers: anchor.Peers,
		}
		taken[fingerprint] = true
		covered[s.regions[at.line]] = true
		kept[at] = true
	}
	for _, finding := range listed {
		keep(position{keptLine(finding.Unit), finding.Function}, finding.Fingerprint)
	}
	for i, finding := range f.scored.Findings {
		if at := (position{keptLine(finding), finding.Function}); !kept[at] {
			keep(at, f.fingerprints[i])
		}
	}
	for _, line := range f.scored.Lines {
		if !covered[s.regions[line.Line]] {
			keep(position{line.Line, s.names[line.Line][0]}, "")
		}
	}
	return project.BaselineFile{Text: hashOf(f.File), Fingerprints: slices.Sorted(maps.Keys(lines)), Lines: lines}
}

// outOfScope matches the files that this scan has no information on: those that it did not read, unless they
// are gone from a folder that it walked.
func (a *Audit) outOfScope() func(name string) bool {
	known := map[string]bool{}
	for _, file := range a.files {
		known[file.Name] = false
	}
	return func(name string) bool {
		if _, isKnown := known[name]; !isKnown {
			known[name] = !a.isGone(name) || !a.covers(filepath.Join(a.Workspace.Root, name))
		}
		return known[name]
	}
}

func (a *Audit) isGone(name string) bool {
	return filepath.IsLocal(name) && isGone(filepath.Join(a.Workspace.Root, name))
}

func (a *Audit) covers(place string) bool {
	return slices.ContainsFunc(
		a.scope,
		func(named string) bool { return filepath.IsLocal(project.NameIn(named, place)) },
	)
}

func isGone(place string) bool {
	_, err := os.Lstat(place)
	return errors.Is(err, os.ErrNotExist)
}

// hashOf is of the text, so that a checkout's line ends do not matter.
func hashOf(file *source.File) string {
	hash := sha256.Sum256([]byte(file.Text))
	return fmt.Sprintf("%x", hash[:12])
}

func compare(listed []report.Finding, fixed []project.Decision) *report.Comparison {
	comparison := &report.Comparison{Fixed: fixed}
	for _, f := range listed {
		if f.Status == report.New {
			comparison.New++
		} else {
			comparison.StillThere++
		}
	}
	return comparison
}

// methodOf leaves out the folder of a model, which differs from one machine to the next.
func methodOf(r *report.Report) string {
	return strings.TrimSpace(
		fmt.Sprintf(
			"%s %s %s %s %s %.12s",
			filepath.Base(r.Model),
			r.Method,
			r.Context,
			r.Unit,
			r.Reduction,
			r.ProbeHash,
		),
	)
}

// KeepBaseline makes a concluded scan the baseline, and gives its path. Files that it did not read stay as they were.
func (a *Audit) KeepBaseline(result *report.Report) (string, error) {
	next := project.Baseline{
		Method:   methodOf(result),
		Findings: []project.Decision{},
		Files:    map[string]project.BaselineFile{},
	}
	if isOutOfScope := a.outOfScope(); a.baseline != nil {
		next.Findings = append(next.Findings, a.baseline.Findings...)
		next.Findings = slices.DeleteFunc(next.Findings, func(d project.Decision) bool { return !isOutOfScope(d.Path) })
		maps.Copy(next.Files, a.baseline.Files)
		maps.DeleteFunc(next.Files, func(name string, _ project.BaselineFile) bool { return !isOutOfScope(name) })
	}
	listed := map[string][]report.Finding{}
	for _, f := range result.Findings {
		listed[f.Path] = append(listed[f.Path], f)
	}
	for path, file := range a.files {
		next.Files[file.Name] = baselineOf(file, listed[path])
	}
	for _, f := range result.Findings {
		next.Findings = append(
			next.Findings,
			project.Decision{
				Fingerprint: f.Fingerprint,
				Path:        a.files[f.Path].Name,
				Function:    f.Function,
				Code:        f.Code,
			},
		)
	}
	slices.SortFunc(next.Findings, project.CompareDecisions)
	return a.Workspace.KeepBaseline(next)
}
