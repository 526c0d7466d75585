package diagnose

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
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
		if h.Deleted != h.Inserted && !f.standsAlone(edited, h) {
			return nil
		}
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

// standsAlone reports whether an edited line can be taken back without putting the other new lines of its hunk out of
// action. It must start as it did, and have gained no name of theirs.
func (f *changedFile) standsAlone(edited, whole patch.Hunk) bool {
	before := source.Identifier.FindAllString(f.before.Line(edited.Line), -1)
	after := source.Identifier.FindAllString(f.Line(edited.NewLine), -1)
	others := f.Lines(whole.NewLine, edited.NewLine-1) + f.Lines(edited.NewLine+1, whole.NewLine+whole.Inserted-1)
	otherNames := source.Identifier.FindAllString(others, -1)
	isGained := func(name string) bool { return !slices.Contains(before, name) && slices.Contains(otherNames, name) }
	return len(before) > 0 && len(after) > 0 && before[0] == after[0] && !slices.ContainsFunc(after, isGained)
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
