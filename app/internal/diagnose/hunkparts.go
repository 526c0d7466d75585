package diagnose

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"bugmap/app/internal/repair/patch"
)

// partsOf splits a short hunk that replaces lines, as only one of them may be the fault. Each line that was edited is a
// part, and so is each run of lines that were only added or only deleted.
func (f *changedFile) partsOf(h patch.Hunk) (parts []patch.Hunk) {
	const mostLines = 8
	if min(h.Deleted, h.Inserted) == 0 || max(h.Deleted, h.Inserted) == 1 || max(h.Deleted, h.Inserted) > mostLines {
		return nil
	}
	rest := h
	for rest.Deleted > 0 && rest.Inserted > 0 {
		deleted, inserted := f.linesBeforeEdited(rest)
		if deleted+inserted > 0 {
			parts = append(
				parts,
				patch.Hunk{Line: rest.Line, Deleted: deleted, NewLine: rest.NewLine, Inserted: inserted},
			)
		}
		edited := patch.Hunk{Line: rest.Line + deleted, Deleted: 1, NewLine: rest.NewLine + inserted, Inserted: 1}
		parts = append(parts, edited)
		rest = patch.Hunk{
			Line: edited.Line + 1, Deleted: rest.Deleted - deleted - 1,
			NewLine: edited.NewLine + 1, Inserted: rest.Inserted - inserted - 1,
		}
	}
	if rest.Deleted+rest.Inserted > 0 {
		parts = append(parts, rest)
	}
	return parts
}

// linesBeforeEdited counts the lines that the longer side of a hunk has before the one that is most like the other
// side's first. One of the counts is 0.
func (f *changedFile) linesBeforeEdited(h patch.Hunk) (deleted, inserted int) {
	distance := func(deleted, inserted int) int {
		const longest = 500
		before := strings.TrimSpace(f.before.Line(h.Line + deleted))
		after := strings.TrimSpace(f.Line(h.NewLine + inserted))
		return levenshtein.ComputeDistance(before[:min(len(before), longest)], after[:min(len(after), longest)])
	}
	for skipped := 1; skipped <= h.Deleted-h.Inserted; skipped++ {
		if distance(skipped, 0) < distance(deleted, 0) {
			deleted = skipped
		}
	}
	for skipped := 1; skipped <= h.Inserted-h.Deleted; skipped++ {
		if distance(0, skipped) < distance(0, inserted) {
			inserted = skipped
		}
	}
	return deleted, inserted
}
