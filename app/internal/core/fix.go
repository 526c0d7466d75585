package core

import (
	"context"

	"bugmap/app/internal/repair"
	"bugmap/app/internal/repair/patch"
)

type (
	// FixRequest says what patches are wanted, and Rewriting what is asked of a writer.
	FixRequest = repair.Request
	// Rewriting is what is asked of a writer when no small edit is probably the fix.
	Rewriting = repair.Rewriting
	// Strategy is how a writer is asked.
	Strategy = repair.Strategy
	// Proposal is the patches for one diagnosis, the best first.
	Proposal = repair.Proposal
	// Patch is a change to one file.
	Patch = repair.Patch
	// PatchLabel is what the tests make of a patch, in a few words.
	PatchLabel = repair.Verdict
	// PatchCheck has the counts behind a label.
	PatchCheck = repair.Check
)

// The labels.
const (
	PassesAll  = repair.PassesAll
	PassesSome = repair.PassesSome
)

// The strategies, and the defaults of [Rewriting].
const (
	Resample       = repair.Resample
	Infill         = repair.Infill
	LDB            = repair.LDB
	DefaultSamples = repair.DefaultSamples
	MostRounds     = repair.MostRounds
)

// ErrNothingToUndo means that no patch of the project is left to take back.
var ErrNothingToUndo = patch.ErrNothingToUndo

// Fix refines the diagnosis, and checks its best edits by running them. If ctx ends first, the proposal has the patches
// found by then.
func (d *Diagnosis) Fix(ctx context.Context, request FixRequest) (*Proposal, error) {
	if err := d.openModel(ctx); err != nil {
		return nil, err
	}
	proposal, err := d.session.Propose(ctx, request)
	d.keep(err)
	return proposal, err
}

func (c *Core) journal(root string) (patch.Journal, error) {
	home, err := c.Home()
	return patch.Journal{Home: home, Root: root}, err
}

// Apply changes a patch's file in the project at root, unless that has changed since the patch was made.
func (c *Core) Apply(root string, chosen Patch) error {
	journal, err := c.journal(root)
	if err != nil {
		return err
	}
	return journal.Apply(chosen.Path, chosen.Hash, chosen.Edits)
}

// Undo takes back the latest patch of a project, and gives its file.
func (c *Core) Undo(root string) (path string, err error) {
	journal, err := c.journal(root)
	if err != nil {
		return "", err
	}
	return journal.Undo()
}

// ForgetUndo makes the latest patch of a project final, so that the one before it can be undone.
func (c *Core) ForgetUndo(root string) error {
	journal, err := c.journal(root)
	if err != nil {
		return err
	}
	return journal.Forget()
}

// Undoable gives the file that Undo would change, or "".
func (c *Core) Undoable(root string) string {
	journal, err := c.journal(root)
	if err != nil {
		return ""
	}
	return journal.Undoable()
}
