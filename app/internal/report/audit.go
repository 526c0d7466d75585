package report

import (
	"fmt"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// Audit is the context of a report: which code was scanned, and what triage and the baseline say about it.
type Audit struct {
	// Tool is bugmap's version, and Project the name of the project's top folder.
	Tool    string `json:"bugmap"`
	Project string `json:"project"`
	// Folder is the name of the one that was scanned, if it was only one.
	Folder string `json:"-"`
	Commit string `json:"commit,omitempty"`
	// Uncommitted counts the scanned files that differ from Commit.
	Uncommitted int `json:"uncommitted_files"`
	// Base is set if only the functions that differ from that commit are ranked, and Staged if those are the index's.
	Base   string `json:"base,omitempty"`
	Staged bool   `json:"staged,omitempty"`
	// Disregarded means that the project's own settings and suppressions were not read.
	Disregarded bool    `json:"no_project_config"`
	Only        Only    `json:"only"`
	MinScore    float64 `json:"min_score"`
	// Ranked counts the findings that have a rank, listed or not.
	Ranked int `json:"ranked"`
	// Suppressed are the findings with a bugmap:ignore comment, or triaged as false alarms.
	Suppressed []Finding   `json:"suppressed"`
	Baseline   *Comparison `json:"baseline,omitempty"`
	// Lapsed are the decisions whose findings are gone.
	Lapsed []project.Decision `json:"lapsed_decisions"`

	// Everything is every ranked finding, and Sources every scanned file by its path.
	Everything []Finding               `json:"-"`
	Sources    map[string]*source.File `json:"-"`
	// NameOf gives a path of the report from the top of the repository, or else of the project.
	NameOf func(path string) string `json:"-"`
}

// Only says which findings a report lists.
type Only string

// The choices.
const (
	All       Only = "all"
	OnlyNew   Only = "new"
	Confirmed Only = "confirmed"
)

// Comparison is a scan against the baseline. It counts the listed findings.
type Comparison struct {
	New        int                `json:"new"`
	StillThere int                `json:"still_there"`
	Fixed      []project.Decision `json:"fixed"`
}

// Status is how a finding compares with the baseline.
type Status string

// The statuses.
const (
	New        Status = "new"
	StillThere Status = "still there"
)

// Review is what an audit adds to a finding.
type Review struct {
	Fingerprint string `json:"fingerprint,omitempty"`
	// Code is the start of its first line.
	Code    string          `json:"code,omitempty"`
	Status  Status          `json:"status,omitempty"`
	Verdict project.Verdict `json:"verdict,omitempty"`
	Comment string          `json:"comment,omitempty"`
	// Suppression is the reason that a comment in the source gives.
	Suppression string `json:"suppression,omitempty"`
	// Copies are the others of its family, which are not listed themselves.
	Copies []Place `json:"copies,omitempty"`
}

// Place is where a finding is.
type Place struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
	source.CellPlace
}

// Place gives where it is.
func (f Finding) Place() Place { return Place{f.Path, f.Line.Line, f.Function, f.CellPlace} }

func (p Place) String() string {
	return fmt.Sprint(p.Path, ":", p.Line) + p.Suffix() + inFunction(p.Function)
}

func inFunction(name string) string {
	if name == "" {
		return ""
	}
	return " in " + name
}

// maxCopiesNamed limits the near-copies named in text meant for people. Structured data lists all.
const maxCopiesNamed = 5

// remarks say what is known of a finding besides its score.
func (f Finding) remarks() []string {
	remarks := f.modelRemarks()
	if f.Status != "" {
		remarks = append(remarks, "Baseline: "+string(f.Status))
	}
	if f.Suppression != "" {
		remarks = append(remarks, "Suppressed in the source: "+f.Suppression)
	}
	if f.Verdict != "" {
		remarks = append(remarks, "Decision: "+string(f.Verdict))
	}
	if f.Comment != "" {
		remarks = append(remarks, "Comment: "+oneLine(f.Comment))
	}
	if len(f.Copies) > 0 {
		remark := "Near-copies: " + joinPlaces(limit(f.Copies, maxCopiesNamed))
		if more := len(f.Copies) - maxCopiesNamed; more > 0 {
			remark += fmt.Sprintf(", and %d more", more)
		}
		remarks = append(remarks, remark)
	}
	return remarks
}

// modelRemarks say where a score is not the usual heat.
func (f Finding) modelRemarks() []string {
	switch {
	case f.Slip != nil:
		heading := "Possible slip: "
		if f.Slip.Line != f.Line.Line {
			heading = fmt.Sprintf("Possible slip on line %d: ", f.Slip.Line)
		}
		return []string{heading + f.Slip.Reason(inBackticks), "With the change: " + f.Slip.Preview}
	case f.Unread:
		return []string{"Not read by the model: its place is an estimate from the text alone"}
	}
	return nil
}

func inBackticks(code string) string { return "`" + code + "`" }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func joinPlaces(places []Place) string {
	texts := make([]string, len(places))
	for i, place := range places {
		texts[i] = place.String()
	}
	return strings.Join(texts, ", ")
}

// Fixed gives the baseline's findings that are gone.
func (a *Audit) Fixed() []project.Decision {
	if a.Baseline == nil {
		return nil
	}
	return a.Baseline.Fixed
}

func (c *Comparison) String() string {
	return fmt.Sprintf("%d new, %d still there, %d fixed", c.New, c.StillThere, len(c.Fixed))
}

// writeText says what was filtered, and how the scan compares with the baseline.
func (a *Audit) writeText(out *strings.Builder, t Terminal, listed int) {
	if a == nil {
		return
	}
	groups := pathGroups{}
	add := func(text, place string) { groups[pathLabel{text, 5}] = append(groups[pathLabel{text, 5}], place) }
	for _, f := range a.Suppressed {
		if f.Suppression != "" {
			add("suppressed in the source", f.Place().String())
		} else {
			add(string(f.Verdict), f.Place().String())
		}
	}
	for _, d := range a.Fixed() {
		add("fixed", d.Path+inFunction(d.Function))
	}
	for _, d := range a.Lapsed {
		add("lapsed decisions", d.Path+inFunction(d.Function))
	}
	groups.write(out, t, "Not ranked")
	if a.Baseline != nil {
		fmt.Fprintf(out, "%s %s.\n\n", t.paint(bold, "Against the baseline:"), a.Baseline)
	}
	if a.Only != All || a.MinScore > 0 || a.IsOfChanges() {
		fmt.Fprintf(out, "Listed %s.\n\n", a.listed(listed))
	}
}

// IsOfChanges reports whether only changed functions are ranked.
func (a *Audit) IsOfChanges() bool { return a.Base != "" || a.Staged }

// listed says how the listed findings were chosen.
func (a *Audit) listed(listed int) string {
	text := fmt.Sprintf("%d of %s", listed, count(a.Ranked, "finding"))
	if a.Staged {
		text += " in functions with staged changes"
	} else if a.Base != "" {
		text += fmt.Sprintf(" in functions that changed since %.12s", a.Base)
	}
	if a.Only != All {
		text += fmt.Sprintf("; only %s ones", a.Only)
	}
	if a.MinScore > 0 {
		text += fmt.Sprintf("; only triaged ones and those that score at least %v", a.MinScore)
	}
	return text
}
