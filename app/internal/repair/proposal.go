package repair

import (
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// Version is that of the JSON of a Proposal, which docs/formats.md describes.
const Version = 1

// Verdict is what the tests make of a patch.
type Verdict string

// The verdicts, the best first.
const (
	PassesAll  Verdict = "passes all tests"
	PassesSome Verdict = "passes some"
	Unchecked  Verdict = "unchecked"
)

// Proposal is the patches for one diagnosis, the best first. They are alternatives.
type Proposal struct {
	Version int `json:"version"`
	// Root is the folder that the patches' paths start from.
	Root     string        `json:"root"`
	Patches  []Patch       `json:"patches"`
	Complete bool          `json:"complete"`
	Notices  []string      `json:"notices"`
	Tests    *report.Tests `json:"tests"`
	// Written is nil unless a writer was asked.
	Written *Written `json:"written,omitempty"`
}

// Patch is a change to one file.
type Patch struct {
	Path string `json:"path"`
	// Hash is the SHA-256 of the file that it was made for.
	Hash string `json:"sha256"`
	Line int    `json:"line"`
	source.CellPlace
	Kind   string `json:"kind"`
	Origin Origin `json:"origin"`
	// Warning says how it may pass by doing less. Such a patch is applied only if it is picked.
	Warning string `json:"warning,omitempty"`
	// Chance is how likely it is to be the fix. Only a small edit that passes all tests has one.
	Chance  *float64 `json:"chance,omitempty"`
	Verdict Verdict  `json:"verdict"`
	// Check is nil if it is unchecked.
	Check *Check `json:"check,omitempty"`
	// Gain is how many nats likelier the reader finds the code with it.
	Gain *float64 `json:"gain,omitempty"`
	// Run is how many edits had been run when it was found, and Seconds how long that had taken.
	Run     int     `json:"run,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Example is nil unless the runner could call the function on more inputs, and one of them shows a change.
	Example *Example `json:"example,omitempty"`
	// Alike is nil unless an earlier patch did the same on those inputs.
	Alike *Alike `json:"alike,omitempty"`
	// Diff is of the text with LF line ends, for showing.
	Diff string `json:"diff"`

	// Features are what its chance comes from.
	Features score.Features `json:"-"`
	Edits    []source.Edit  `json:"-"`
	// Before and After are the file's own bytes.
	Before, After []byte `json:"-"`
}

// Alike names a patch by its place, from 1, and counts the inputs that were compared.
type Alike struct {
	Patch  int `json:"patch"`
	Inputs int `json:"inputs"`
}

func newPatch(file *source.File, edits []source.Edit) Patch {
	after := file.Splice(edits...)
	return Patch{
		Path: file.Path, Hash: file.Hash, Verdict: Unchecked, Edits: edits, Before: []byte(file.Stored()), After: after,
		Diff: patch.Unified(file.Path, []byte(file.Text), []byte(source.New(file.Path, after).Text)),
	}
}

func patchOf(a *attempt) Patch {
	p := newPatch(a.file().File, a.edits)
	p.Line = a.lines[0].number
	p.CellPlace = a.file().CellOf(p.Line)
	p.Kind = string(a.kind)
	p.Origin = FromEdit
	if a.kind == revert {
		p.Origin = FromRevert
	}
	p.Warning = a.warning()
	if p.Warning == "" && a.undoesWork() {
		p.Warning = "it takes back your recent work there, and does not mend it"
	}
	p.Example = a.behaviour.example()
	p.Gain = a.gain
	p.Run = a.number
	p.Seconds = a.after.Seconds()
	return p
}

func (p *Patch) label(check Check) {
	p.Check = &check
	p.Verdict = PassesSome
	if check.Passes() {
		p.Verdict = PassesAll
	}
}

// help is how many more tests a checked patch fixes than it breaks.
func (p Patch) help() int { return p.Check.Fixed - len(p.Check.Broken) }
