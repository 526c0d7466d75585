package findings

import (
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
)

// Finding is a line to show, with what was decided on it.
type Finding struct {
	score.Unit
	report.Review
	File *File
	// Hottest is the line that the ranking chose. A decision on another line of its function takes its place.
	Hottest int
}

// IsDecided reports whether triage has marked it or commented on it.
func (f Finding) IsDecided() bool { return f.Verdict != "" || f.Comment != "" }

// IsSilenced reports whether it is a false alarm, or suppressed and no confirmed bug.
func (f Finding) IsSilenced() bool {
	return f.Verdict == project.FalseAlarm || f.Suppression != "" && f.Verdict != project.Bug
}

func (f Finding) position() position { return position{f.Line.Line, f.Function} }

// Findings gives a file's findings, best first. A function with decisions has a finding at each decided line, and no
// other. So a bug stays at its line, and a false alarm does not come back as its neighbour.
func (p *Placement) Findings(f *File) []Finding {
	findings, unmatched := p.matchFindings(f)
	ranked := slices.Clone(findings)
	for _, d := range unmatched {
		finding := Finding{Unit: f.unitAt(d.at), File: f, Hottest: d.at.line}
		finding.adopt(d.Decision)
		if competitor := f.competitorOf(d.at, ranked); competitor != nil {
			finding.Hottest = competitor.Hottest
			finding.ProjectWeight = competitor.ProjectWeight
			findings = slices.DeleteFunc(findings, func(other Finding) bool {
				return other.Fingerprint == "" && other.position() == competitor.position()
			})
		}
		findings = append(findings, finding)
	}
	slices.SortFunc(findings, func(a, b Finding) int { return report.CompareUnits(a.Unit, b.Unit) })
	for i := range findings {
		findings[i].Suppression = f.suppressionOf(findings[i].Unit)
	}
	return p.identify(f, findings)
}

// FindingsOfFailure is Findings for a ranking by tests or a trace. A real failure must stay visible, so decisions do
// not move its findings, and comments do not suppress them.
func (p *Placement) FindingsOfFailure(f *File) []Finding {
	findings, _ := p.matchFindings(f)
	return p.identify(f, findings)
}

// matchFindings gives the ranking's findings with the decisions on exactly their lines, and the file's other decisions.
func (p *Placement) matchFindings(f *File) (findings []Finding, unmatched []Placed) {
	for _, unit := range f.scored.Findings {
		findings = append(findings, Finding{Unit: unit, File: f, Hottest: unit.Line.Line})
	}
	for _, index := range p.onFile[f] {
		d := p.Decisions[index]
		i := slices.IndexFunc(findings, func(finding Finding) bool { return finding.position() == d.at })
		if i < 0 {
			unmatched = append(unmatched, d)
		} else {
			findings[i].adopt(d.Decision)
		}
	}
	return findings, unmatched
}

// adopt keeps the decision's fingerprint, so that a finding's name does not change when its line is reformatted.
func (f *Finding) adopt(d project.Decision) {
	f.Fingerprint = d.Fingerprint
	f.Verdict = d.Verdict
	f.Comment = d.Comment
}

// identify gives each finding its code, and each undecided one a fingerprint that no decision of the file has.
func (p *Placement) identify(f *File, findings []Finding) []Finding {
	taken := map[string]bool{}
	for _, index := range slices.Concat(p.onFile[f], p.byStoredPath[f.Name]) {
		taken[p.Decisions[index].Fingerprint] = true
	}
	usual := map[position]string{}
	for i, unit := range f.scored.Findings {
		usual[position{unit.Line.Line, unit.Function}] = f.fingerprints[i]
	}
	for i := range findings {
		finding := &findings[i]
		finding.Code = CodeAt(f.File, finding.Line.Line)
		if finding.Fingerprint != "" {
			continue
		}
		finding.Fingerprint = usual[finding.position()]
		if taken[finding.Fingerprint] {
			finding.Fingerprint = f.unusedFingerprint(finding.position(), taken)
		}
		taken[finding.Fingerprint] = true
	}
	return findings
}

// competitorOf gives the finding that a line competes with, or nil.
func (f *File) competitorOf(at position, ranked []Finding) *Finding {
	var competitor *Finding
	for i := range ranked {
		competes := f.structure().compete(at.line, ranked[i].Line.Line)
		if competes && (competitor == nil || competitor.Function != at.function && ranked[i].Function == at.function) {
			competitor = &ranked[i]
		}
	}
	return competitor
}

// unitAt gives a line with its own score, or with that of the smallest unit around it.
func (f *File) unitAt(at position) score.Unit {
	unit := score.Unit{EndLine: at.line, Function: at.function}
	for _, line := range f.scored.Lines {
		if line.Line == at.line {
			unit.Line = line
		}
	}
	smallest := f.LineCount()
	for _, around := range f.scored.Units {
		length := around.EndLine - around.Line.Line
		if around.Line.Line <= at.line && at.line <= around.EndLine && length < smallest {
			unit.Line = around.Line
			smallest = length
		}
	}
	unit.Line.Line = at.line
	return unit
}
