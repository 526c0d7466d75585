package repair

import (
	"context"
	"slices"
	"time"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
)

// editsBetween gives the changes from one text to another, a line each where lines were replaced one for one.
func editsBetween(before, after *source.File) (edits []source.Edit) {
	hunks, _ := patch.Hunks(after, before)
	for _, h := range hunks {
		if h.Deleted != h.Inserted {
			edits = append(edits, h.Revert(after, before))
			continue
		}
		for i := range h.Deleted {
			edits = append(
				edits,
				patch.Hunk{Line: h.Line + i, Deleted: 1, NewLine: h.NewLine + i, Inserted: 1}.Revert(after, before),
			)
		}
	}
	return edits
}

func (r *rewriter) check(ctx context.Context, q Question, edits []source.Edit) (Patch, error) {
	found := newPatch(q.File, edits)
	found.Origin = FromWriter
	found.Warning = warningOf(q.File, source.New(found.Path, found.After))
	found.Kind = string(q.Strategy)
	// The imports and helpers above the function are not where the fault is.
	first := slices.IndexFunc(edits, func(edit source.Edit) bool { return edit.End > q.Span.Start })
	found.Line = min(q.File.LineAt(edits[max(first, 0)].Start), q.File.LineCount())
	check, err := r.session.checker.check(ctx, map[string][]byte{found.Path: found.After})
	if err != nil {
		check = Check{}
	}
	found.label(check)
	return found, err
}

// shrink leaves out the edits that a patch passes without. Most fixes are one edit, so it first tries each alone.
func (r *rewriter) shrink(ctx context.Context, q Question, found Patch) (_ Patch, err error) {
	deadline := time.Now().Add(r.session.options.Budget)
	passes := func(edits []source.Edit) bool {
		if err != nil || len(edits) == 0 || len(edits) == len(found.Edits) {
			return false
		}
		if time.Now().After(deadline) {
			r.session.notes.Add(
				"A rewrite may change more than it needs to, as there was no time left to shrink it. A larger " +
					"--budget does.",
			)
			return false
		}
		var smaller Patch
		if smaller, err = r.check(ctx, q, edits); err != nil || smaller.Verdict != PassesAll {
			return false
		}
		found = smaller
		return true
	}
	if slices.ContainsFunc(found.Edits, func(edit source.Edit) bool { return passes([]source.Edit{edit}) }) {
		return found, nil
	}
	// From the end, so that a use of a new name goes before its definition.
	for i := len(found.Edits) - 1; i >= 0 && len(found.Edits) > 2; i-- {
		passes(slices.Delete(slices.Clone(found.Edits), i, i+1))
	}
	return found, err
}
