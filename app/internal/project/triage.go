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
	// Function and Code find the line again after a formatter has changed it.
	Function string `json:"function,omitempty"`
	Code     string `json:"code,omitempty"`
	Twin     Twin   `json:"twin,omitzero"`
	// Peers tell its function from one of the same name in another file. They are hashes of some of its other lines.
	Peers   string  `json:"peers,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	Comment string  `json:"comment,omitempty"`
}

// Twin tells a line from others with the same text, in functions of the same name. It is zero for a line with none.
type Twin struct {
	// Index counts from 1, among Count equal lines.
	Index int `json:"index"`
	Count int `json:"count"`
	// Before and After are hashes of the code on either side.
	Before string `json:"before"`
	After  string `json:"after"`
}

func (d Decision) check() error {
	switch {
	case !slices.Contains([]Verdict{"", Bug, FalseAlarm, Later}, d.Verdict):
		return fmt.Errorf("%q is not a verdict: choose %q, %q or %q", d.Verdict, Bug, FalseAlarm, Later)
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
	stored, hasPlace := w.decisionFile(triageName)
	if !hasPlace {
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

// TriagePath gives the file that decisions are kept in, or "" if there is no place for them.
func (w Workspace) TriagePath() string {
	stored, hasPlace := w.decisionFile(triageName)
	if !hasPlace {
		return ""
	}
	return stored.String()
}

// UpdateTriage replaces the decisions with what update makes of them. It holds a lock from reading the file until it
// is written, so two writers lose nothing. A file that cannot be read is left alone.
func (w Workspace) UpdateTriage(update func([]Decision) ([]Decision, error)) error {
	stored, err := w.writableFile(triageName)
	if err != nil {
		return err
	}
	lock, err := stored.Lock()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", stored, err)
	}
	defer lock.Close()
	decisions, err := w.Triage()
	if err != nil {
		return err
	}
	decisions, err = update(decisions)
	if err != nil {
		return err
	}
	for _, decision := range decisions {
		if err := decision.check(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(decisions, CompareDecisions)
	return stored.Write(triageFile{stored.Version, append([]Decision{}, decisions...)})
}

// CompareDecisions is the order that they are kept in. In a fixed one, two people's decisions mostly merge.
func CompareDecisions(a, b Decision) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Fingerprint, b.Fingerprint))
}
