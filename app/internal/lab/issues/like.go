package issues

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/like"
	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/search"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

const likeLegend = `Each case is a commit that makes the same change in several functions. Given the first of them,
top1 and top5 are the shares of cases with another in so many functions.
"text" is the cosine of whole functions' words, weighted by TF-IDF.`

// repeatedFix is one change that a commit makes in several functions.
type repeatedFix struct {
	// given is the first, and is in the function own.
	given  like.Example
	own    search.Function
	others map[search.Function]bool
}

// RepeatedFixes gives the latest fixes of a clone that make the same change in several functions. With
// [vcs.ErrShallow] it also gives those that it found.
func RepeatedFixes(ctx context.Context, clone string, host *plugins.Host, most int) (cases []Case, err error) {
	const mostPatchBytes = 12000
	err = eachFix(ctx, clone, host, func(c Case, changes []vcs.Change) (bool, error) {
		if len(c.Patch) > mostPatchBytes || len(cases) == most {
			return len(cases) < most, nil
		}
		before := map[string]*source.File{}
		for _, change := range changes {
			text, _, err := change.Contents(source.SizeLimit)
			if err != nil {
				return false, err
			}
			before[change.Path] = source.New(change.Path, []byte(text))
		}
		fix, err := c.repeatedFix(ctx, host, before)
		if fix != nil {
			cases = append(cases, c)
		}
		return len(cases) < most, err
	})
	return cases, err
}

// repeatedFix gives nil if there is none.
func (c Case) repeatedFix(
	ctx context.Context,
	host *plugins.Host,
	before map[string]*source.File,
) (*repeatedFix, error) {
	fixed, err := c.fixedFiles(before)
	if err != nil {
		return nil, err
	}
	var fixes []*repeatedFix
	byChange := map[string]*repeatedFix{}
	for _, path := range slices.Sorted(maps.Keys(fixed)) {
		changes, err := like.OfFix(ctx, host, before[path], fixed[path])
		if err != nil {
			return nil, err
		}
		outline, err := search.Outline(ctx, host.ForFile(path), nil, before[path].Text)
		if err != nil {
			return nil, err
		}
		owners := scan.Owners(before[path], outline)
		for _, e := range changes.Examples {
			function := search.Function{Path: path, Index: owners[e.Line()]}
			switch fix := byChange[e.Change()]; {
			case function.Index < 0:
			case fix == nil:
				e.First = e.Line() // the search is in the code before the fix
				e.Last = e.Line()
				byChange[e.Change()] = &repeatedFix{e, function, map[search.Function]bool{}}
				fixes = append(fixes, byChange[e.Change()])
			case function != fix.own:
				fix.others[function] = true
			}
		}
	}
	for _, fix := range fixes {
		if len(fix.others) > 0 {
			return fix, nil
		}
	}
	return nil, nil
}

// MeasureLike searches the code before each repeated fix for the places that resemble one of its changes.
func MeasureLike(ctx context.Context, c *core.Core, cases []Case, progress func(done, total int)) (*Result, error) {
	var outcomes []outcome
	leftOut, err := eachCase(ctx, c, cases, progress, func(r *repository, one Case, before *tree) error {
		fix, err := one.repeatedFix(ctx, r.host, before.byPath)
		if err != nil {
			return err
		}
		if fix == nil {
			return errors.New("it repeats no change in the files that a scan reads")
		}
		files := slices.DeleteFunc(slices.Clone(before.files), func(file *source.File) bool {
			return project.LooksLikeTestCode(file.Path)
		})
		owners, err := r.ownersOf(ctx, files)
		if err != nil {
			return err
		}
		outcomes = append(outcomes, outcome{one.Repository, map[string]map[string]float64{
			"bugmap": fix.measure(fix.byLikeness(files, owners)), "text": fix.measure(fix.byText(files, owners)),
		}})
		return nil
	})
	return newResult(outcomes, leftOut, []string{"top1", "top5"}, likeLegend), err
}

// ownersOf gives the function of each line, by path.
func (r *repository) ownersOf(ctx context.Context, files []*source.File) (map[string][]int, error) {
	byPath := map[string][]int{}
	for _, file := range files {
		if r.owners[file] == nil {
			outline, err := search.Outline(ctx, r.host.ForFile(file.Path), r.core.Cache(), file.Text)
			if err != nil {
				return nil, err
			}
			r.owners[file] = scan.Owners(file, outline)
		}
		byPath[file.Path] = r.owners[file]
	}
	return byPath, nil
}

func (f *repeatedFix) measure(scores map[search.Function]float64) map[string]float64 {
	var ranking stats.Ranking
	for function, value := range scores {
		if function != f.own {
			ranking = append(ranking, stats.Ranked{Score: value, Faulty: f.others[function]})
		}
	}
	return map[string]float64{"top1": ranking.TopK(1), "top5": ranking.TopK(5)}
}

// byLikeness adds up the odds of each function's places, as a scan does.
func (f *repeatedFix) byLikeness(files []*source.File, owners map[string][]int) map[search.Function]float64 {
	scores := map[search.Function]float64{}
	for _, place := range like.Find(files, []like.Example{f.given}) {
		scores[search.Function{Path: place.Path, Index: owners[place.Path][place.Line]}] += math.Exp(place.LogOdds())
	}
	return scores
}

func (f *repeatedFix) byText(files []*source.File, owners map[string][]int) map[search.Function]float64 {
	counts := map[search.Function]map[string]float64{}
	functionsWith := map[string]float64{}
	for _, file := range files {
		for line := 1; line <= file.LineCount(); line++ {
			function := search.Function{Path: file.Path, Index: owners[file.Path][line]}
			if counts[function] == nil {
				counts[function] = map[string]float64{}
			}
			for word := range source.EachWord(file.Line(line)) {
				functionsWith[word] += share(counts[function][word] == 0)
				counts[function][word]++
			}
		}
	}
	scores := map[search.Function]float64{}
	for function, words := range counts {
		product, squares := 0.0, 1e-9
		for word, count := range words {
			rarity := math.Log(float64(len(counts)) / functionsWith[word])
			product += count * rarity * counts[f.own][word] * rarity
			squares += count * rarity * count * rarity
		}
		scores[function] = product / math.Sqrt(squares)
	}
	return scores
}
