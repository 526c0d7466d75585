package exercise

import (
	"context"
	"errors"

	"bugmap/app/internal/repair"
)

// tryFix runs the search of `bugmap fix` as a student could: with the tests of the handout alone.
func (m *maker) tryFix(ctx context.Context, contents map[string][]byte) (_ FixResult, err error) {
	if m.Case.Engine == nil {
		return NotTried, nil
	}
	working, err := m.tested.harness.Plant(contents)
	if err != nil {
		return "", err
	}
	defer func() {
		_, unplanted := m.tested.harness.Plant(working)
		err = errors.Join(err, unplanted)
	}()
	options := m.Case
	options.Progress = nil
	options.Hidden = m.selection.isHidden
	options.ReadOnDemand = true
	session, err := repair.Begin(ctx, m.target.Project, m.tested.harness, options)
	if err != nil {
		return "", err
	}
	proposal, err := session.Propose(ctx, repair.Request{Most: 1})
	err = errors.Join(err, ctx.Err())
	if err != nil || len(proposal.Patches) == 0 || proposal.Patches[0].Verdict != repair.PassesAll {
		return NoPatch, err
	}
	if passes, err := m.tested.Passes(
		ctx,
		map[string][]byte{proposal.Patches[0].Path: proposal.Patches[0].After},
	); !passes {
		return Overfits, err
	}
	return Solves, nil
}
