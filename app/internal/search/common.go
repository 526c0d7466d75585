package search

import (
	_ "embed" // for the common terms
	"math"
	"strings"

	"bugmap/app/internal/score"
)

//go:embed common_terms.json
var commonTermsText []byte

// commonTerms is what [CommonTerms] gave for the training reports.
var commonTerms = score.MustParse(commonTermsText)

// noveltyOf discounts a term such as "expect" or "reproduc", which is rare in code and yet says nothing.
func noveltyOf(stem string) float64 { return 1 / (1 + 8*commonTerms[stem]) }

// CommonTerms gives the share of reports that have each term, if it is common in those of many projects. Each project
// counts the same.
func CommonTerms(reportsByProject map[string][]string) map[string]float64 {
	const fewestProjects, leastShare = 8, 0.03
	shares := map[string]float64{}
	projects := map[string]int{}
	for _, reports := range reportsByProject {
		own := map[string]float64{}
		for _, report := range reports {
			v := newVocabulary()
			v.wordsOf(strings.Join(parseIssue(report).lines(), "\n"))
			for _, stem := range v.stems {
				own[stem]++
			}
		}
		for stem, count := range own {
			projects[stem]++
			shares[stem] += count / float64(len(reports)*len(reportsByProject))
		}
	}
	common := map[string]float64{}
	for stem, share := range shares {
		if projects[stem] >= fewestProjects && share >= leastShare {
			common[stem] = math.Round(100*share) / 100
		}
	}
	return common
}
