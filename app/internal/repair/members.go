package repair

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// siblingMember changes a.x to a.y, where the file uses that elsewhere and the two names share a word.
const siblingMember sdk.EditKind = "sibling_member"

// memberUse matches an object, its member, and the parenthesis of a call.
var memberUse = regexp.MustCompile(`\b([A-Za-z_]\w*)\.([A-Za-z_]\w*)(\(?)`)

func memberEdits(f *fileCode, within source.Span) (edits []proposedEdit) {
	const most, oddsIfAlike = 3, 0.01
	// The key is the object, with a parenthesis for its methods.
	members := map[string]map[string]source.Words{}
	for _, found := range memberUse.FindAllStringSubmatch(strings.Join(f.code, "\n"), -1) {
		key := found[1] + found[3]
		if members[key] == nil {
			members[key] = map[string]source.Words{}
		}
		members[key][found[2]] = source.WordsOf(found[2])
	}
	code := f.Slice(within)
	for _, found := range memberUse.FindAllStringSubmatchIndex(code, -1) {
		own := code[found[4]:found[5]]
		others := members[code[found[2]:found[3]]+code[found[6]:found[7]]]
		span := source.Span{Start: within.Start + found[4], End: within.Start + found[5]}
		var alike []proposedEdit
		for _, name := range slices.Sorted(maps.Keys(others)) {
			shared := others[own].ShareIn(others[name]) * others[name].ShareIn(others[own])
			if strings.HasSuffix(own, name) || strings.HasSuffix(name, own) {
				shared = max(shared, 0.5) // copy and deepcopy
			}
			if name != own && shared > 0 {
				edit := source.Edit{Span: span, Replacement: name}
				alike = append(alike, proposedEdit{edit, siblingMember, oddsIfAlike * shared})
			}
		}
		slices.SortStableFunc(alike, func(a, b proposedEdit) int { return cmp.Compare(b.odds, a.odds) })
		edits = append(edits, alike[:min(len(alike), most)]...)
	}
	return edits
}
