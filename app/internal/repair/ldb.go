package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/trace"
	"bugmap/app/internal/writer"
)

// MostRounds is the default of Rewriting.Rounds, and its limit.
const MostRounds = 10

// debug is LDB. Each round traces the latest function, asks for verdicts and then for a new function, and checks that.
func (r *rewriter) debug(ctx context.Context, sites []*diagnose.Site, passes func(Patch)) error {
	i := slices.IndexFunc(sites, canResample)
	if i < 0 {
		r.session.notes.Add(
			"The writer was not asked, as the suspects are in no function of at most %d bytes. --strategy infill "+
				"asks for single statements.",
			longestFunction,
		)
		return nil
	}
	original := Question{Site: sites[i], Span: LinesOf(sites[i].File, *sites[i].Function), Strategy: LDB, Spec: r.Spec}
	latest, tried := original, Patch{Path: original.File.Path, After: original.Content, Check: &Check{}}
	tried.Check.Failing = []string{trace.SubjectOf(original.Site).FailureAmong(r.failures).ID}
	for r.written.Rounds < cmp.Or(r.Rounds, MostRounds) {
		r.written.Rounds++
		var traced *trace.Trace
		if err := r.session.checker.examine(
			ctx,
			map[string][]byte{tried.Path: tried.After},
			*tried.Check,
			func(failure diagnose.Failure) error {
				latest.failures, traced = []diagnose.Failure{failure}, r.trace(ctx, latest.Site, failure)
				return ctx.Err()
			},
		); err != nil {
			return err
		}
		reply, err := r.askAgain(ctx, latest, traced)
		if err != nil {
			return r.giveUp(ctx, err)
		}
		draft, isNew := r.sift(ctx, original, reply)
		if !isNew {
			// At temperature 0, the same question would get the same answer in every later round.
			return ctx.Err()
		}
		if tried, err = r.try(ctx, original, draft, passes); err != nil || tried.Verdict == PassesAll {
			return err
		}
		latest = original.about(draft)
	}
	return nil
}

// trace gives nil if the failure cannot be traced.
func (r *rewriter) trace(ctx context.Context, site *diagnose.Site, failure diagnose.Failure) *trace.Trace {
	if failure.ID == "" {
		return nil
	}
	r.session.options.ShowProgress(fmt.Sprintf("Round %d: tracing", r.written.Rounds), 0, 0)
	traced, err := trace.Follow(ctx, r.session.harness, trace.SubjectOf(site), failure, trace.Options{})
	if err != nil && ctx.Err() == nil {
		r.session.notes.Add("In a round with no trace, the writer was told only how the test failed: %v.", err)
	}
	return traced
}

// askAgain asks for verdicts on the trace, if there is one, and then for the function.
func (r *rewriter) askAgain(ctx context.Context, q Question, traced *trace.Trace) (writer.Reply, error) {
	stage := fmt.Sprintf("Round %d: asking the writer for ", r.written.Rounds)
	if traced != nil {
		tokens, err := traced.Judge(
			ctx,
			r.Writer,
			q.Spec,
			func(done, total int) { r.session.options.ShowProgress(stage+"verdicts", done, total) },
		)
		if err != nil {
			return writer.Reply{}, err
		}
		r.written.Tokens, q.findings = r.written.Tokens+tokens, findingsOf(traced)
		if r.written.Rounds == 1 {
			r.session.Weigh(traced)
			r.session.announce()
		}
		for _, entry := range traced.Kept() {
			r.written.Blocks++
			if entry.Verdict != nil {
				r.written.Verdicts++
			}
		}
	}
	request := q.Request()
	request.Seeds, request.Temperature, request.TopP = []uint64{0}, 0, 0
	r.session.options.ShowProgress(stage+"a function", 0, 0)
	replies, err := r.Writer.Write(ctx, request)
	if err != nil {
		return writer.Reply{}, err
	}
	return replies[0], nil
}

// findingsOf repeats only the blocks that were judged wrong, so that the writer need not read the whole trace twice.
func findingsOf(traced *trace.Trace) string {
	const mostBlocks = 3
	var wrong []string
	for _, entry := range traced.Kept() {
		if entry.Verdict != nil && !entry.Verdict.Correct && len(wrong) < mostBlocks {
			wrong = append(
				wrong,
				fmt.Sprintf("%sThis block is wrong. %s\n", entry.Describe(), entry.Verdict.Explanation),
			)
		}
	}
	return traced.DescribeExit() + strings.Join(wrong, "")
}

// about gives the same question, of a draft's function.
func (q Question) about(d Draft) Question {
	q.Site = &diagnose.Site{File: d.File, Plugin: q.Plugin, Outline: d.outline, Function: d.function}
	q.Span = LinesOf(d.File, *d.function)
	return q
}
