package findings

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// Triage places and changes the decisions about one project. Every front end goes through it.
type Triage struct {
	Workspace project.Workspace
	Plugins   *plugins.Host
	Notice    func(message string)
}

// Change has the fields of a decision to set. One that is nil stays as the file has it.
type Change struct {
	Verdict *project.Verdict `json:"verdict,omitempty"`
	Comment *string          `json:"comment,omitempty"`
}

// Key names a decision as the triage file has it.
type Key struct {
	Path        string `json:"path"`
	Fingerprint string `json:"fingerprint"`
}

// KeyOf gives a decision's key.
func KeyOf(d project.Decision) Key { return Key{d.Path, d.Fingerprint} }

// Decide changes the decision on a finding's line, in the triage file as it is now. A decision that is left with both
// fields empty is deleted.
func (t Triage) Decide(ctx context.Context, finding Finding, change Change) error {
	f := finding.File
	return t.Workspace.UpdateTriage(func(decisions []project.Decision) ([]project.Decision, error) {
		index := t.Place(ctx, decisions, f).indexAt(f, finding.position())
		if index < 0 {
			index = len(decisions)
			decisions = append(decisions, f.anchor(finding.position(), finding.Fingerprint))
		}
		d := &decisions[index]
		d.Path = f.Name
		if change.Verdict != nil {
			d.Verdict = *change.Verdict
		}
		if change.Comment != nil {
			d.Comment = *change.Comment
		}
		if d.Verdict == "" && d.Comment == "" {
			return slices.Delete(decisions, index, index+1), nil
		}
		f.keepDistinct(decisions, index, finding.position())
		return decisions, nil
	})
}

// Move puts a decision on another line, which must have code and no decision.
func (t Triage) Move(ctx context.Context, key Key, f *File, line int) error {
	if line < 1 || line > f.LineCount() || f.structure().code[line] == "" {
		return fmt.Errorf("%s has no code on line %d: choose a line of code", f.Name, line)
	}
	at := position{line, f.structure().names[line][0]}
	return t.Workspace.UpdateTriage(func(decisions []project.Decision) ([]project.Decision, error) {
		index, err := indexOf(decisions, key)
		if err != nil {
			return nil, err
		}
		holder := t.Place(ctx, decisions, f).indexAt(f, at)
		if holder >= 0 && holder != index {
			return nil, fmt.Errorf("%s:%d has a decision already: delete one of the two first", f.Name, line)
		}
		moved := f.anchor(at, f.unusedFingerprint(at, nil))
		moved.Verdict = decisions[index].Verdict
		moved.Comment = decisions[index].Comment
		decisions[index] = moved
		f.keepDistinct(decisions, index, at)
		return decisions, nil
	})
}

// Delete removes some decisions, or none if one of them is not there.
func (t Triage) Delete(keys ...Key) error {
	return t.Workspace.UpdateTriage(func(decisions []project.Decision) ([]project.Decision, error) {
		for _, key := range keys {
			index, err := indexOf(decisions, key)
			if err != nil {
				return nil, err
			}
			decisions = slices.Delete(decisions, index, index+1)
		}
		return decisions, nil
	})
}

// indexOf takes the last with a key. If a merge has left two, that is the one with no place.
func indexOf(decisions []project.Decision, key Key) (int, error) {
	for i, d := range slices.Backward(decisions) {
		if KeyOf(d) == key {
			return i, nil
		}
	}
	return 0, errors.New("that decision is no longer in the triage file: it was moved or deleted meanwhile")
}

func (p *Placement) indexAt(f *File, at position) int {
	return slices.IndexFunc(p.Decisions, func(d Placed) bool { return d.File == f && d.at == at })
}

// keepDistinct gives a decision another fingerprint if one on an equal line of its file has the same.
func (f *File) keepDistinct(decisions []project.Decision, index int, at position) {
	taken := map[string]bool{}
	for i, d := range decisions {
		if i != index && d.Path == f.Name {
			taken[d.Fingerprint] = true
		}
	}
	if taken[decisions[index].Fingerprint] {
		decisions[index].Fingerprint = f.unusedFingerprint(at, taken)
	}
}

// Listed is a decision, and where its line is on disk.
type Listed struct {
	Placed
	// Unread is why its file cannot be read, so that it is not known whether the line is there. Otherwise it is "".
	Unread string
}

// List places every decision on the project as it is on disk. It needs no model.
func (t Triage) List(ctx context.Context) ([]Listed, error) {
	decisions, err := t.Workspace.Triage()
	if err != nil || len(decisions) == 0 {
		return nil, err
	}
	isSource := func(name string) bool { return t.Plugins.ForFile(name) != nil }
	listing, err := t.Workspace.List(ctx, []string{t.Workspace.Root}, isSource, t.Notice)
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, location := range listing.Files {
		names[project.NameIn(t.Workspace.Root, filepath.Join(location.Root, location.Name))] = true
	}
	for _, d := range decisions { // a scan reads a file that is named, even if a walk passes over it
		names[d.Path] = true
	}
	var files []*File
	unread := map[string]string{}
	for name := range names {
		f, skip := t.Read(ctx, name)
		if f != nil {
			files = append(files, f)
		} else if skip.Reason != source.Empty && filepath.IsLocal(name) && !isGone(filepath.Join(t.Workspace.Root, name)) {
			unread[name] = skip.Note()
		}
	}
	var listed []Listed
	for _, placed := range t.Place(ctx, decisions, files...).Decisions {
		entry := Listed{placed, unread[placed.Path]}
		if placed.MayBeHidden {
			entry.Unread = "a part of it did not parse"
		}
		listed = append(listed, entry)
	}
	return listed, ctx.Err()
}
