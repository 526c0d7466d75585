package study

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/project"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/trace"
)

// Localizers names the methods that can choose the suspect span. The first is the paper's.
func Localizers() []string {
	names := []string{"ochiai", "tarantula", "dstar"}
	for _, signal := range tested.Signals() {
		names = append(names, signal.Name)
	}
	return slices.Concat(names, []string{"fusion"}, slices.Sorted(maps.Keys(scanMethods)), []string{"verdicts"})
}

// scanMethods are the localizers that read the code alone.
var scanMethods = func() map[string]score.Method {
	methods := map[string]score.Method{"scan": score.Fused, "prompt": score.Prompt}
	for _, signal := range score.ModelSignals {
		methods[string(signal.Method)] = signal.Method
	}
	return methods
}()

// runsEdits reports whether a localizer needs the edit search, which is also what has the model read the suspects.
func runsEdits(localizer string) bool {
	return localizer == "fusion" || slices.ContainsFunc(tested.Signals(), func(signal *score.Signal) bool {
		return signal.Name == localizer && signal.Needs&(score.NeedsEdits|score.NeedsReadings) != 0
	})
}

// NeedsReader reports whether a localizer needs Study.Case.Engine.
func NeedsReader(localizer string) bool {
	method, scans := scanMethods[localizer]
	return runsEdits(localizer) || scans && method != score.Prompt
}

// writerFailure is not caused by a task, so it stops the study and leaves no task out.
type writerFailure struct{ error }

func (f writerFailure) Unwrap() error { return f.error }

// chooseSpans picks a task's suspect and placebo lines, or says why it is left out.
func (s *Study) chooseSpans(ctx context.Context, task *Task, bug corpus.Bug, p *program) (err error) {
	if pass, err := p.try(ctx, p.site.File.Text); err != nil || pass {
		task.LeftOut = NoFailingTest
		return err
	}
	seen, design := p.Staged, s.Log.design
	task.LeftOut = NoFailingTest
	if design.Public {
		task.LeftOut = NoPublicTest
		if bug.ExampleTests == "" {
			return nil
		}
		if seen, err = s.stages.OpenPublic(ctx, bug); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, seen.Harness.Close()) }()
	}
	options := s.Case
	options.TestTimeout = time.Duration(p.testSeconds * float64(time.Second))
	if !runsEdits(design.Localizer) {
		options.Order, options.Engine = repair.NoEdits, nil
	}
	session, err := repair.Begin(ctx, seen.Project, seen.Harness, options)
	if err != nil || len(session.Ranking().Failures()) == 0 {
		return err
	}
	task.LeftOut = NoCoverage
	if !slices.ContainsFunc(session.Ranking().Failures(), func(f diagnose.Failure) bool { return len(f.Lines) > 0 }) {
		return nil
	}
	scores, err := s.score(ctx, session, p.site.File, bug.SpecBesideCode())
	function, body, tied := p.hottest(scores, bug.EntryPoint)
	if err != nil || len(tied) == 0 {
		return err
	}
	// Every writer gets the same placebo.
	random := rand.New(rand.NewPCG(s.seedOf(bug.ID, Placebo, -1), 0))
	task.Suspect, task.Placebo, task.LeftOut = spansOf(body, tied, design.Widen, random)
	if task.LeftOut == "" {
		task.Function = function
	}
	return nil
}

// score gives the localizer's score of each line that it ranks.
func (s *Study) score(
	ctx context.Context,
	session *repair.Session,
	file *source.File,
	spec string,
) (map[int]float64, error) {
	scores := map[int]float64{}
	localizer := s.Log.design.Localizer
	if method, scans := scanMethods[localizer]; scans {
		lines, err := s.scan(ctx, file, method)
		for _, line := range lines {
			scores[line.Line] = line.Score
		}
		return scores, err
	}
	if localizer == "verdicts" {
		traced, err := session.Trace(ctx, trace.Request{})
		if err != nil {
			return nil, err
		}
		if _, err := traced.Judge(ctx, s.Writer, spec, func(int, int) {}); err != nil {
			return nil, writerFailure{err}
		}
		weigh := score.FailureWeights.Of(localizer).LogOdds()
		for _, line := range session.Weigh(traced).Lines() {
			scores[line.Line] = weigh(line.Features)
		}
		return scores, nil
	}
	scoreOf := tested.ScoreBy(localizer)
	err := cmp.Or(session.Refine(ctx), ctx.Err())
	for _, line := range session.Ranking().Lines() {
		if line.Path == file.Path {
			scores[line.Line] = scoreOf(tested.LineOf(line))
		}
	}
	return scores, err
}

func (s *Study) scan(ctx context.Context, file *source.File, method score.Method) ([]score.Line, error) {
	options := s.Case.Scan
	location := source.Location{Path: file.Path, Text: file.Text}
	options.Method = method
	options.Writer = s.Writer
	options.Progress = func(int64, int64) {}
	if method != score.Prompt {
		inspection, err := scan.Inspect(ctx, s.Case.Engine, location, options)
		if err != nil {
			return nil, err
		}
		return inspection.Scored.Lines, nil
	}
	prompted, err := scan.Prompt(ctx, project.Listing{Files: []source.Location{location}}, options)
	if err != nil {
		return nil, writerFailure{err}
	}
	scored, _ := prompted.File(file.Path)
	return scored.Lines, ctx.Err()
}
