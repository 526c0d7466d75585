package project

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Verdict is what the user made of a finding. A finding with only a comment has "".
type Verdict string

// The verdicts.
const (
	Bug        Verdict = "bug"
	FalseAlarm Verdict = "false alarm"
	Later      Verdict = "later"
)

const commentLimit = 2000 // characters

// Decision is the triage of one finding.
type Decision struct {
	Fingerprint string `json:"fingerprint"`
	// Path is where the finding was, from the top of the project. It tells copies of one function apart.
	Path string `json:"path"`
	// Function and Code are there for people who read the file.
	Function string  `json:"function,omitempty"`
	Code     string  `json:"code,omitempty"`
	Verdict  Verdict `json:"verdict,omitempty"`
	Comment  string  `json:"comment,omitempty"`
}

func (d Decision) check() error {
	switch {
	case !slices.Contains([]Verdict{"", Bug, FalseAlarm, Later}, d.Verdict):
		return fmt.Errorf("%q is no verdict: choose %q, %q or %q", d.Verdict, Bug, FalseAlarm, Later)
	case utf8.RuneCountInString(d.Comment) > commentLimit:
		return fmt.Errorf("a comment may have %d characters", commentLimit)
	}
	return nil
}

type triageFile struct {
	Version   int        `json:"version"`
	Decisions []Decision `json:"decisions"`
}

const triageName = "triage.json"

// Triage gives the decisions in force.
func (w Workspace) Triage() ([]Decision, error) {
	var file triageFile
	stored, isKept := w.decided(triageName)
	if !isKept {
		return nil, nil
	}
	if err := stored.Read(&file); err != nil {
		return nil, err
	}
	for _, decision := range file.Decisions {
		if err := decision.check(); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", stored, err)
		}
	}
	return file.Decisions, nil
}

// Decide replaces the decision that was kept for the same fingerprint at formerPath, and returns
// them all. One with neither verdict nor comment is forgotten. The file is read afresh, so what
// someone else has added to it stays.
func (w Workspace) Decide(formerPath string, decision Decision) ([]Decision, error) {
	if err := decision.check(); err != nil {
		return nil, err
	}
	decisions, err := w.Triage()
	if err != nil {
		return nil, err
	}
	decisions = slices.DeleteFunc(decisions, func(d Decision) bool {
		return d.Fingerprint == decision.Fingerprint && (d.Path == formerPath || d.Path == decision.Path)
	})
	if decision.Verdict != "" || decision.Comment != "" {
		decisions = append(decisions, decision)
	}
	slices.SortFunc(decisions, CompareDecisions)
	stored, err := w.toKeep(triageName)
	if err != nil {
		return nil, err
	}
	return decisions, stored.Write(triageFile{stored.Version, append([]Decision{}, decisions...)})
}

// CompareDecisions is the order that they are kept in. In a fixed one, two people's decisions mostly merge.
func CompareDecisions(a, b Decision) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Fingerprint, b.Fingerprint))
}

// Place gives the path that each decision applies to now, or "" if its finding is gone. That is its
// own path if the fingerprint is still there, and else the first that has it and no decision on it.
// pathsOf lists, in order, the files that have a finding with a fingerprint.
func Place(decisions []Decision, pathsOf func(fingerprint string) []string) []string {
	type finding struct{ fingerprint, path string }
	places, taken := make([]string, len(decisions)), map[finding]bool{}
	for _, moved := range []bool{false, true} {
		for i, d := range decisions {
			for _, path := range pathsOf(d.Fingerprint) {
				if f := (finding{d.Fingerprint, path}); places[i] == "" && (moved || path == d.Path) && !taken[f] {
					places[i], taken[f] = path, true
				}
			}
		}
	}
	return places
}
