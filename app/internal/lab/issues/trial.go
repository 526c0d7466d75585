package issues

import (
	"context"
	"errors"
	"maps"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/score"
	"bugmap/app/internal/search"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
)

// Trial is the search for one report.
type Trial struct {
	ID, Repository string
	// Functions counts those that the fix changes.
	Functions int
	// Ranked has every function that the search ranked, and Lines every suspect.
	Ranked []RankedFunction
	Lines  []RankedLine
	// Confidence is nil if nothing was found.
	Confidence *score.Confidence
}

// RankedFunction is a function, or a file's code outside functions. That counts as faulty if no function does.
type RankedFunction struct {
	LogOdds, BM25      float64
	Features           score.Features
	Faulty, FaultyFile bool
}

// RankedLine is a suspect.
type RankedLine struct {
	stats.Ranked
	// Function is the same for the lines of one. Features are nil unless that has a faulty line.
	Function int
	Features score.Features
}

// LeftOut is a case that no figure counts.
type LeftOut struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// repository is an open clone.
type repository struct {
	*trees
	core     *core.Core
	searcher *search.Searcher
	// owners has the function of each line of the files that have been outlined.
	owners map[*source.File][]int
}

// eachCase visits the cases clone by clone. It leaves out those that cannot be had, or for which visit fails.
func eachCase(
	ctx context.Context, c *core.Core, cases []Case, progress func(done, total int),
	visit func(*repository, Case, *tree) error,
) (leftOut []LeftOut, err error) {
	byClone := map[string][]Case{}
	for _, one := range cases {
		byClone[one.Clone] = append(byClone[one.Clone], one)
	}
	done := 0
	for _, clone := range slices.Sorted(maps.Keys(byClone)) {
		r, openErr := openRepository(c, clone)
		for _, one := range byClone[clone] {
			progress(done, len(cases))
			done++
			err := openErr
			if err == nil {
				err = r.visit(one, visit)
			}
			if err != nil && ctx.Err() == nil {
				leftOut = append(leftOut, LeftOut{one.ID, err.Error()})
			}
			if ctx.Err() != nil {
				break
			}
		}
		if openErr == nil {
			_ = r.repository.Close() // it was only read
		}
	}
	return leftOut, ctx.Err()
}

func openRepository(c *core.Core, clone string) (*repository, error) {
	if !vcs.IsTop(clone) {
		return nil, errors.New("there is no clone at " + clone)
	}
	opened, err := vcs.OpenRepository(clone)
	if err != nil {
		return nil, err
	}
	return &repository{
		trees: &trees{repository: opened, host: c.Plugins(), notice: c.Notice}, core: c,
		searcher: search.New(c.Plugins(), c.Cache()), owners: map[*source.File][]int{},
	}, nil
}

func (r *repository) visit(c Case, visit func(*repository, Case, *tree) error) error {
	before, err := r.at(c.Commit)
	if err != nil {
		return err
	}
	return visit(r, c, before)
}

// Run searches for each report, and hands each trial to take.
func Run(
	ctx context.Context, c *core.Core, cases []Case, progress func(done, total int), take func(*Trial),
) ([]LeftOut, error) {
	return eachCase(ctx, c, cases, progress, func(r *repository, one Case, before *tree) error {
		trial, err := r.try(ctx, one, before)
		if err == nil {
			take(trial)
		}
		return err
	})
}

func (r *repository) try(ctx context.Context, c Case, before *tree) (*Trial, error) {
	f, err := c.fault(ctx, r.host, before)
	if err != nil {
		return nil, err
	}
	if len(f.lines) == 0 {
		return nil, errors.New("its fix changes no line of existing code")
	}
	trial := &Trial{ID: c.ID, Repository: c.Repository, Functions: len(f.functions)}
	result, err := r.search(ctx, c, before)
	if errors.Is(err, search.ErrNoMatch) || errors.Is(err, search.ErrEmpty) {
		return trial, nil // a miss
	} else if err != nil {
		return nil, err
	}
	for i, bm25 := range result.Baseline() {
		function := result.Function(i)
		inFaultyFile := f.lines[function.Path] != nil
		trial.Ranked = append(trial.Ranked, RankedFunction{
			LogOdds:    result.Scores.LogOdds(i),
			BM25:       bm25,
			Features:   result.Scores.Features(i),
			FaultyFile: inFaultyFile,
			Faulty:     f.functions[function] || len(f.functions) == 0 && inFaultyFile && function.Index < 0,
		})
	}
	return trial, r.rankLines(ctx, result, f, trial)
}

func (r *repository) search(ctx context.Context, c Case, before *tree) (result *search.Result, err error) {
	var request search.Request
	request.Issue, err = search.Decode(c.Report)
	if err != nil {
		return nil, err
	}
	for _, file := range before.files {
		if project.LooksLikeTestCode(file.Path) {
			request.Tests = append(request.Tests, file)
		} else {
			request.Files = append(request.Files, file)
		}
	}
	request.Frames, err = r.listed(before).Frames(ctx, r.host, request.Issue, r.notice)
	if err != nil {
		return nil, err
	}
	request.Commits, err = search.LatestCommits(ctx, r.repository, before.commit)
	if err != nil && !errors.Is(err, vcs.ErrShallow) {
		return nil, err
	}
	return r.searcher.Search(ctx, request)
}

// rankLines does as a scan does.
func (r *repository) rankLines(ctx context.Context, result *search.Result, f *fault, trial *Trial) error {
	options := diagnose.Options{Scan: r.core.LineScoring(), Issue: result}.WithDefaults()
	facts, err := diagnose.Collect(ctx, testrun.Project{}, nil, options)
	if err != nil {
		return err
	}
	ranking := diagnose.Ranking{
		Facts:   facts,
		Options: options,
		Scores:  diagnose.NewScores(facts, options.Formula).Latest(),
	}
	trial.Confidence = ranking.Confidence()
	scored := &ranking.Scores.Facts
	hasFault := map[int]bool{}
	for i, s := range facts.Suspects {
		line := RankedLine{Function: scored.Candidates[i].Function}
		line.Score = ranking.Scores.LogOdds(i)
		line.Faulty = slices.Contains(f.lines[s.Path], s.Line)
		hasFault[line.Function] = hasFault[line.Function] || line.Faulty
		trial.Lines = append(trial.Lines, line)
	}
	for i, line := range trial.Lines {
		if hasFault[line.Function] {
			trial.Lines[i].Features = score.IssueLineFeatures(scored, i)
		}
	}
	return nil
}
