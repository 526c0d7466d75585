package repair

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
	"bugmap/plugins/sdk"
)

// Strategy is how a writer is asked, and the kind of the patches that come of it.
type Strategy string

// The strategies.
const (
	// Resample has a whole function written again.
	Resample Strategy = "resample"
	// Infill has one statement written, from the code on both sides of it.
	Infill Strategy = "infill"
	// LDB has a function written again after the writer has judged a trace of it, round after round.
	LDB Strategy = "ldb"
)

// DefaultSamples is the default of Rewriting.Samples.
const DefaultSamples = 16

// SamplesAtOnce share one prompt.
const SamplesAtOnce = 4

// Rewriting is what is asked of a writer when no small edit is probably the fix.
type Rewriting struct {
	// Writer may be nil.
	Writer   writer.Writer
	Strategy Strategy
	// Spec, which may be empty, says what the code should do.
	Spec string
	// Samples is the most replies to ask for, and Rounds the most rounds of LDB.
	Samples, Rounds int
	Seed            uint64
	// Blind tells the writer nothing of the tests. Tokens, unless 0, is when to take no more samples.
	Blind  bool
	Tokens int
}

// Written counts a writer's replies by what became of them.
type Written struct {
	Writer     string  `json:"writer"`
	Replies    int     `json:"replies"`
	CutOff     int     `json:"cut_off"`
	Unparsed   int     `json:"unparsed"`
	Unchanged  int     `json:"unchanged"`
	Duplicates int     `json:"duplicates"`
	Checked    int     `json:"checked"`
	Tokens     int     `json:"tokens"`
	Seconds    float64 `json:"seconds"`
	// Rounds are LDB's. Over all of them, Blocks were shown to the writer, and it gave Verdicts that could be read.
	Rounds   int `json:"rounds,omitempty"`
	Blocks   int `json:"blocks,omitempty"`
	Verdicts int `json:"verdicts,omitempty"`
	// Error says why it stopped early.
	Error string `json:"error,omitempty"`
}

// rewriter has a writer propose patches, and checks each.
type rewriter struct {
	Rewriting
	session  *Session
	failures []diagnose.Failure
	written  Written
	// asked counts the questions about each site, and seen has the code of every draft.
	asked map[*diagnose.Site]int
	seen  map[string]bool
	// helpful has the patches that pass some tests.
	helpful []Patch
}

// rewrite asks until a reply passes, and gives those that only help.
func (p *proposer) rewrite(ctx context.Context) (helpful []Patch, err error) {
	if p.Writer == nil {
		return nil, nil
	}
	ranking := p.session.Ranking()
	sites := ranking.Sites()
	if !p.session.mayRunEditedCode() || len(sites) == 0 {
		p.session.notes.Add("The writer was not asked, as nothing that it wrote could be run.")
		return nil, nil
	}
	r := &rewriter{
		Rewriting: p.Rewriting,
		session:   p.session,
		failures:  ranking.Failures(),
		asked:     map[*diagnose.Site]int{},
		seen:      map[string]bool{},
	}
	r.Samples, r.Strategy = cmp.Or(r.Samples, DefaultSamples), cmp.Or(r.Strategy, Resample)
	defer func(started time.Time) {
		r.written.Writer, r.written.Seconds, p.written = r.Writer.Name(), time.Since(started).Seconds(), &r.written
		r.tell()
	}(time.Now())
	if r.Strategy == LDB {
		err = r.debug(ctx, sites, p.add)
	} else {
		err = r.sample(ctx, sites, p)
	}
	return r.helpful, err
}

// sample asks for batches, and goes on through the one that has a reply that passes.
func (r *rewriter) sample(ctx context.Context, sites []*diagnose.Site, p *proposer) error {
	hasRoom := func() bool { return r.written.Replies < r.Samples && (r.Tokens == 0 || r.written.Tokens < r.Tokens) }
	for len(p.patches) == 0 && hasRoom() && ctx.Err() == nil {
		q := r.nextQuestion(sites)
		replies, failure := r.ask(ctx, q)
		for i := 0; i < len(replies) && len(p.patches) < p.Most && hasRoom() && ctx.Err() == nil; i++ {
			if draft, isNew := r.sift(ctx, q, replies[i]); isNew {
				if _, err := r.try(ctx, q, draft, p.add); err != nil {
					return err
				}
			}
		}
		if failure != nil {
			return r.giveUp(ctx, failure)
		}
	}
	return ctx.Err()
}

// giveUp makes a writer's failure end only the asking.
func (r *rewriter) giveUp(ctx context.Context, failure error) error {
	if ctx.Err() == nil {
		r.written.Error = failure.Error()
	}
	return ctx.Err()
}

func canResample(site *diagnose.Site) bool {
	return site.Function != nil && site.Function.End-site.Function.Start <= longestFunction
}

// nextQuestion shares the questions among sites by their probability. Each is asked with the tests' facts and without,
// in turn.
func (r *rewriter) nextQuestion(sites []*diagnose.Site) Question {
	const mostFailures = 3
	site := slices.MaxFunc(sites, func(a, b *diagnose.Site) int {
		return cmp.Compare(a.Probability/float64(r.asked[a]+1), b.Probability/float64(r.asked[b]+1))
	})
	turn := r.asked[site]
	r.asked[site]++
	q := Question{
		Site:     site,
		Strategy: Infill,
		Spec:     r.Spec,
		Span:     site.Statements[turn%len(site.Statements)],
	}
	failures := r.failures
	if !r.Blind {
		q.failures = failures[:min(len(failures), mostFailures)]
	}
	switch {
	case r.Strategy == Infill:
	case !canResample(site):
		r.session.notes.Add(
			"In %s the writer was asked for single statements, as they are in no function of at most %d bytes.",
			site.File.Path,
			longestFunction,
		)
	default:
		q.Strategy, q.Span = Resample, LinesOf(site.File, *site.Function)
		if turn%2 == 1 {
			q.failures = nil
		}
	}
	return q
}

func (r *rewriter) ask(ctx context.Context, q Question) ([]writer.Reply, error) {
	request := q.Request()
	for i := r.written.Replies; i < min(r.written.Replies+SamplesAtOnce, r.Samples); i++ {
		request.Seeds = append(request.Seeds, r.Seed*1000+uint64(i))
	}
	// A reply is expected to be as long as what it replaces.
	expected, lengths := max(q.Span.Len(), 1), make([]int, len(request.Seeds))
	show := func() {
		done := r.written.Replies * expected
		for _, length := range lengths {
			done += min(length, expected)
		}
		r.session.options.ShowProgress("Asking the writer", 100*done/expected, 100*r.Samples)
	}
	wantsMore := request.Stream
	request.Stream = func(reply int, text string) bool {
		lengths[reply] = len(text)
		show()
		return wantsMore(reply, text)
	}
	show()
	return r.Writer.Write(ctx, request)
}

// sift counts a reply, and reports whether it is one that has yet to be checked.
func (r *rewriter) sift(ctx context.Context, q Question, reply writer.Reply) (d Draft, isNew bool) {
	r.written.Replies, r.written.Tokens = r.written.Replies+1, r.written.Tokens+reply.Tokens
	d, usable := q.DraftOf(ctx, reply)
	switch {
	case reply.CutOff:
		r.written.CutOff++
	case !usable:
		r.written.Unparsed++
	case !q.Changes(d):
		r.written.Unchanged++
	case r.seen[d.Code()]:
		r.written.Duplicates++
	default:
		r.seen[d.Code()], isNew = true, true
	}
	return d, isNew
}

func (r *rewriter) try(ctx context.Context, q Question, d Draft, passes func(Patch)) (Patch, error) {
	r.written.Checked++
	edits := editsBetween(q.File, d.File)
	written := withoutElisions(q.File, edits)
	if len(written) > 0 {
		edits = written
	}
	// A writer often leaves out or rewrites the doctests of a function. If that is all it did, the check refuses it.
	outsideTests := slices.DeleteFunc(
		slices.Clone(edits),
		func(edit source.Edit) bool { return q.Outline.TouchesTests(sdk.Span(edit.Span)) },
	)
	if len(outsideTests) > 0 {
		edits = outsideTests
	}
	found, err := r.check(ctx, q, edits)
	switch {
	case err != nil:
	case found.Verdict == PassesAll:
		found, err = r.shrink(ctx, q, found)
		if err == nil {
			err = r.session.checker.checkOwnCommandsOf(ctx, &found)
		}
		passes(found)
	case found.Check.Fixed > 0:
		r.helpful = append(r.helpful, found)
	}
	return found, err
}

func (r *rewriter) tell() {
	w := r.written
	if w.Replies > 0 {
		r.session.notes.Add(
			"%s wrote %s in %.0f s: %d checked, %d unchanged, %d repeated, %d cut off, %d that lacked the code "+
				"or did not parse.",
			w.Writer,
			english.Plural(w.Replies, "reply", "replies"),
			w.Seconds,
			w.Checked,
			w.Unchanged,
			w.Duplicates,
			w.CutOff,
			w.Unparsed,
		)
	}
	if w.Blocks > 0 {
		r.session.notes.Add(
			"In %s it was shown %s, and gave %s that could be read.",
			english.Plural(w.Rounds, "round", ""),
			english.Plural(w.Blocks, "block", ""),
			english.Plural(w.Verdicts, "verdict", ""),
		)
	}
	if w.Error != "" {
		r.session.notes.Add("The writer failed: %s.", w.Error)
	}
}
