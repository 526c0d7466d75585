package audit

import (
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
	"bugmap/app/internal/source"
)

// finding names one within the project.
type finding struct{ fingerprint, name string }

// memory is the triage and the baseline, placed on the findings of this scan.
type memory struct {
	decided map[finding]project.Decision
	// known is nil with no baseline.
	known         map[finding]bool
	unchanged     map[string]bool // by a file's name
	lapsed, fixed []project.Decision
}

func (m memory) review(file *scannedFile, index int) report.Review {
	key := finding{file.fingerprints[index], file.name}
	review := report.Review{
		Fingerprint: key.fingerprint, Code: CodeAt(file.File, file.findings[index].Line.Line),
		Verdict: m.decided[key].Verdict, Comment: m.decided[key].Comment,
	}
	switch {
	case m.known == nil:
	case m.known[key] || m.unchanged[file.name]:
		review.Status = report.StillThere
	default:
		review.Status = report.New
	}
	return review
}

// recall follows each decision, and each finding of the baseline, to where it is now.
func (a *Audit) recall(result *report.Report) memory {
	m := memory{decided: map[finding]project.Decision{}, lapsed: []project.Decision{}, fixed: []project.Decision{}}
	if len(a.decisions) == 0 && a.baseline == nil {
		return m
	}
	names, isUnjudged := map[string][]string{}, a.unjudged()
	for _, entry := range result.Files {
		for _, fingerprint := range a.files[entry.Path].fingerprints {
			names[fingerprint] = append(names[fingerprint], a.files[entry.Path].name)
		}
	}
	// place passes over what is in a file that was not scanned, or a copy elsewhere would take its place.
	place := func(earlier []project.Decision, visit func(d project.Decision, name string)) {
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(d project.Decision) bool { return isUnjudged(d.Path) })
		for i, name := range project.Place(earlier, func(fingerprint string) []string { return names[fingerprint] }) {
			visit(earlier[i], name)
		}
	}
	place(a.decisions, func(d project.Decision, name string) {
		if name != "" {
			m.decided[finding{d.Fingerprint, name}] = d
		} else if !a.OfFailure && a.changes == nil {
			m.lapsed = append(m.lapsed, d)
		}
	})
	if a.baseline == nil {
		return m
	}

	// Another device's rounding can make another line of a function the hottest. In the same text, that changes nothing.
	m.known, m.unchanged = map[finding]bool{}, map[string]bool{}
	for _, file := range a.files {
		m.unchanged[file.name] = a.baseline.Files[file.name].Text == hashOf(file.File)
	}
	var earlier []project.Decision
	for _, name := range slices.Sorted(maps.Keys(a.baseline.Files)) {
		for _, fingerprint := range a.baseline.Files[name].Fingerprints {
			earlier = append(earlier, project.Decision{Fingerprint: fingerprint, Path: name})
		}
	}
	gone := map[finding]bool{}
	place(earlier, func(d project.Decision, name string) {
		m.known[finding{d.Fingerprint, name}], gone[finding{d.Fingerprint, d.Path}] = true, name == "" && !m.unchanged[d.Path]
	})
	for _, d := range a.baseline.Findings {
		if gone[finding{d.Fingerprint, d.Path}] {
			m.fixed = append(m.fixed, d)
		}
	}
	return m
}

// unjudged matches the names of files that this scan can say nothing of: those that it did not read, unless they
// are gone from a folder that it walked.
func (a *Audit) unjudged() func(name string) bool {
	known := map[string]bool{}
	for _, file := range a.files {
		known[file.name] = false
	}
	return func(name string) bool {
		if _, isKnown := known[name]; !isKnown {
			place := filepath.Join(a.Workspace.Root, name)
			known[name] = !filepath.IsLocal(name) || !a.covers(place) || !isGone(place)
		}
		return known[name]
	}
}

func (a *Audit) covers(place string) bool {
	return slices.ContainsFunc(a.scope, func(named string) bool { return filepath.IsLocal(project.NameIn(named, place)) })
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
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s %s %.12s", filepath.Base(r.Model), r.Method, r.Context, r.Unit, r.Reduction, r.ProbeHash))
}

// KeepBaseline makes a concluded scan the baseline, and gives its path. Files that it did not read stay as they were.
func (a *Audit) KeepBaseline(result *report.Report) (string, error) {
	next := project.Baseline{Method: methodOf(result), Findings: []project.Decision{}, Files: map[string]project.BaselineFile{}}
	if isUnjudged := a.unjudged(); a.baseline != nil {
		next.Findings = append(next.Findings, a.baseline.Findings...)
		next.Findings = slices.DeleteFunc(next.Findings, func(d project.Decision) bool { return !isUnjudged(d.Path) })
		maps.Copy(next.Files, a.baseline.Files)
		maps.DeleteFunc(next.Files, func(name string, _ project.BaselineFile) bool { return !isUnjudged(name) })
	}
	for _, file := range a.files {
		next.Files[file.name] = project.BaselineFile{Text: hashOf(file.File), Fingerprints: slices.Sorted(slices.Values(file.fingerprints))}
	}
	for _, f := range result.Findings {
		next.Findings = append(next.Findings, project.Decision{Fingerprint: f.Fingerprint, Path: a.files[f.Path].name, Function: f.Function, Code: f.Code})
	}
	slices.SortFunc(next.Findings, project.CompareDecisions)
	return a.Workspace.KeepBaseline(next)
}
