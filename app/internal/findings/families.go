package findings

import (
	"bugmap/app/internal/report"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
)

// Families groups the near-copies among the findings of some files, as an audit does. Each has its best first.
func Families(byPath map[string][]Finding) (families [][]report.Finding) {
	var ranked []report.Finding
	for path, own := range byPath {
		for _, f := range own {
			if !f.IsSilenced() {
				ranked = append(ranked, report.Finding{Path: path, Unit: f.Unit, Review: f.Review})
			}
		}
	}
	report.Rank(ranked)
	rank.FindFamilies(ranked, func(path string) *source.File { return byPath[path][0].File.File })
	indexes := map[string]int{}
	for _, f := range ranked {
		if f.Family == "" {
			continue
		}
		if _, isKnown := indexes[f.Family]; !isKnown {
			indexes[f.Family] = len(families)
			families = append(families, nil)
		}
		families[indexes[f.Family]] = append(families[indexes[f.Family]], f)
	}
	return families
}
