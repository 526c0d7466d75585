package report

import (
	"cmp"
	"fmt"
	"strings"
)

// NoDevice is the device of a report for which no model was run.
const NoDevice = "none"

// fact is one thing that a reader needs to know of how a report was made.
type fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// facts are the same in every format.
func (r *Report) facts() []fact {
	a := r.Audit
	commit := cmp.Or(a.Commit, "none")
	probe := "none"
	if a.Uncommitted > 0 {
		commit += fmt.Sprintf(", with changes in %s", count(a.Uncommitted, "scanned file"))
	}
	if r.Probe != "" {
		probe = fmt.Sprintf("%s (SHA-256 %s)", r.Probe, r.ProbeHash)
	}
	scored := fmt.Sprintf("%s in %s", count(r.scoredLines(), "line"), count(len(r.Files), "file"))
	if !r.Complete {
		scored += "; INCOMPLETE: some code was not read"
	}
	facts := []fact{
		{"project", a.Project},
		{"commit", commit},
		{"bugmap", a.Tool},
	}
	if r.Tests != nil && r.Device == NoDevice {
		facts = append(facts, fact{"model", "none was run"})
	} else {
		facts = append(
			facts,
			fact{"model", r.Model},
			fact{"probe", probe},
			fact{
				"method",
				fmt.Sprintf("%s, by %s (%s), with the %s as context", r.Method, r.Unit, r.Reduction, r.Context),
			},
			fact{"device", strings.TrimSpace(r.Device + " " + r.DeviceName)},
		)
	}
	facts = append(facts, fact{"scored", scored}, fact{"listed", a.listed(len(r.Findings))})
	if r.History != nil {
		facts = append(facts, fact{"history", r.History.String()})
	}
	if a.Baseline != nil {
		facts = append(facts, fact{"baseline", a.Baseline.String()})
	}
	if a.Disregarded {
		facts = append(facts, fact{"settings", "the project's own settings and suppressions were ignored"})
	}
	if r.Tests != nil && len(r.Tests.Results) > 0 {
		facts = append(facts, fact{"tests", r.Tests.Tally()})
	}
	if confidence := r.confidence(); confidence != nil {
		facts = append(facts, fact{"confidence", confidence.Summary})
	}
	for _, notice := range r.allNotices() {
		facts = append(facts, fact{"notice", notice})
	}
	return facts
}

func (r *Report) allNotices() []string {
	if r.Tests == nil {
		return r.Notices
	}
	return append(r.Tests.Notes[:len(r.Tests.Notes):len(r.Tests.Notes)], r.Notices...)
}

func (r *Report) scoredLines() (lines int) {
	for _, file := range r.Files {
		lines += len(file.Lines)
	}
	return lines
}

// why explains a finding's score.
func (f Finding) why() string {
	if f.Tests != nil {
		share := fmt.Sprintf("%.0f%%", 100*f.Score)
		if f.Score < 0.01 {
			share = "under 1%"
		}
		return fmt.Sprintf("It has %s of the suspicion: %s.", share, cmp.Or(f.Tests.Why, "no sign points to it"))
	}
	text := fmt.Sprintf("Score %.3g.", f.Score)
	if f.Suspicion > 0 && !f.Unread {
		text += fmt.Sprintf(" Its function is %.1f times as likely to be fixed as a typical one.", f.Suspicion)
	}
	if f.ProjectWeight != nil && f.ProjectWeight.Why != "" {
		text += " " + strings.ToUpper(f.ProjectWeight.Why[:1]) + f.ProjectWeight.Why[1:] + "."
	}
	return text
}
