package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bugmap/app/internal/repair/slips"
	"bugmap/plugins/sdk"
)

// forGroups calls row for each group of fixes, in order of name.
func forGroups(fixes []*smallFix, nameOf func(*smallFix) string, row func(name string, group []*smallFix)) {
	groups := map[string][]*smallFix{}
	for _, fix := range fixes {
		groups[nameOf(fix)] = append(groups[nameOf(fix)], fix)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		row(name, groups[name])
	}
}

func bySet(fix *smallFix) string { return fix.set }

func printRecall(fixes []*smallFix) {
	fmt.Println("\n| Set | Small fixes | Reproduced | In projects held back | Edits a line |\n|---|--:|--:|--:|--:|")
	row := func(name string, group []*smallFix) {
		var reproduced, heldBack, heldBackReproduced, perLine float64
		for _, fix := range group {
			found := fix.kind != ""
			reproduced += oneIf(found)
			heldBack += oneIf(fix.heldBack)
			heldBackReproduced += oneIf(found && fix.heldBack)
			perLine += fix.editsPerLine
		}
		count := float64(len(group))
		fmt.Printf("| %s | %d | %.1f%% | %.1f%% of %.0f | %.1f |\n",
			name, len(group), 100*reproduced/count, 100*heldBackReproduced/max(1, heldBack), heldBack, perLine/count)
	}
	forGroups(fixes, bySet, row)
	forGroups(fixes, func(fix *smallFix) string { return fix.set + ", " + fix.language }, row)
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func printKinds(fixes []*smallFix) {
	listed := map[sdk.EditKind]int{}
	reproduced := map[sdk.EditKind]map[string]int{}
	var sets []string
	forGroups(fixes, bySet, func(set string, _ []*smallFix) { sets = append(sets, set) })
	for _, fix := range fixes {
		for _, c := range fix.inLine {
			listed[c.Kind]++
			if reproduced[c.Kind] == nil {
				reproduced[c.Kind] = map[string]int{}
			}
		}
		if fix.kind != "" {
			reproduced[fix.kind][fix.set]++
		}
	}
	fmt.Printf(
		"\n| Kind | %s | Edits a faulty line |\n|---|%s--:|\n",
		strings.Join(sets, " | "),
		strings.Repeat("--:|", len(sets)),
	)
	for _, kind := range slices.Sorted(maps.Keys(listed)) {
		fmt.Printf("| `%s` |", kind)
		for _, set := range sets {
			fmt.Printf(" %d |", reproduced[kind][set])
		}
		fmt.Printf(" %.2f |\n", float64(listed[kind])/float64(len(fixes)))
	}
}

func printRanks(fixes []*smallFix, weights slips.Weights) {
	fmt.Println("\n| Set, held back | Reproduced | Median rank in the line: source order | by odds " +
		"| In the function: source order | by odds |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	ranked := slices.DeleteFunc(slices.Clone(fixes), func(fix *smallFix) bool { return fix.inFunction == nil })
	forGroups(ranked, bySet, func(set string, group []*smallFix) {
		var columns [4][]int
		for _, fix := range group {
			for i, list := range [][]candidate{fix.inLine, fix.inFunction} {
				columns[2*i] = append(columns[2*i], 1+slices.IndexFunc(list, func(c candidate) bool { return c.isFix }))
				columns[2*i+1] = append(columns[2*i+1], rankByOdds(fix.file.Text, list, weights))
			}
		}
		fmt.Printf("| %s | %d |", set, len(group))
		for _, ranks := range columns {
			slices.Sort(ranks)
			fmt.Printf(" %d |", ranks[len(ranks)/2])
		}
		fmt.Println()
	})
}

func rankByOdds(text string, list []candidate, weights slips.Weights) int {
	type scored struct {
		odds  float64
		isFix bool
	}
	order := make([]scored, len(list))
	for i, c := range list {
		order[i] = scored{weights.Odds(slips.Features(text, c.Edit)), c.isFix}
	}
	slices.SortStableFunc(order, func(a, b scored) int { return cmp.Compare(b.odds, a.odds) })
	return 1 + slices.IndexFunc(order, func(s scored) bool { return s.isFix })
}
