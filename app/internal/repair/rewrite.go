package repair

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/writer"
)

// Strategy is how a writer is asked, and the kind of the patches that come of it.
type Strategy string

// The strategies.
const (
	// Resample has a whole function written again.
	Resample Strategy = "resample"
	// Infill has one statement written, from the code on both sides of it.
	Infill Strategy = "infill"
)

// DefaultSamples is the default of Rewriting.Samples.
const DefaultSamples = 16

// samplesAtOnce share one prompt. Temperature and top-p are those of the placebo study.
const samplesAtOnce, temperature, topP = 4, 0.8, 0.95

// Rewriting is what is asked of a writer when no small edit passes.
type Rewriting struct {
	// Writer may be nil.
	Writer   writer.Writer
	Strategy Strategy
	// Spec, which may be empty, says what the code should do.
	Spec string
	// Samples is the most replies to ask for.
	Samples int
	Seed    uint64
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
	// Error says why it stopped early.
	Error string `json:"error,omitempty"`
}

// rewriter has a writer propose patches, and checks each.
type rewriter struct {
	Rewriting
	c       *diagnose.Case
	written Written
	// asked counts the questions about each site, and seen has the code of every draft.
	asked map[*diagnose.Site]int
	seen  map[string]bool
	// helpful has the patches that pass some tests.
	helpful []Patch
}

// rewrite asks until a batch of replies has one that passes. A writer's failure ends only the asking.
func (p *proposer) rewrite(ctx context.Context) (helpful []Patch, err error) {
	if p.Writer == nil {
		return nil, nil
	}
	sites := p.c.Sites()
	if p.c.Order == diagnose.Forbidden || len(sites) == 0 {
		p.c.Note("The writer was not asked, as nothing that it wrote could be run.")
		return nil, nil
	}
	r := &rewriter{Rewriting: p.Rewriting, c: p.c, asked: map[*diagnose.Site]int{}, seen: map[string]bool{}}
	r.Samples, r.Strategy = cmp.Or(r.Samples, DefaultSamples), cmp.Or(r.Strategy, Resample)
	defer func(started time.Time) {
		r.written.Writer, r.written.Seconds, p.written = r.Writer.Name(), time.Since(started).Seconds(), &r.written
		r.tell()
	}(time.Now())
	for len(p.patches) == 0 && r.written.Replies < r.Samples {
		q := r.nextQuestion(sites)
		replies, err := r.ask(ctx, q)
		if err != nil && ctx.Err() == nil {
			r.written.Error = err.Error()
			break
		}
		for i := 0; i < len(replies) && len(p.patches) < p.Most; i++ {
			if err := r.try(ctx, q, replies[i], p.add); err != nil {
				return nil, err
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return r.helpful, nil
}

// nextQuestion shares the questions among sites by their blame. Each is asked with the tests' facts and without, in turn.
func (r *rewriter) nextQuestion(sites []*diagnose.Site) question {
	const mostFailures = 3
	site := slices.MaxFunc(sites, func(a, b *diagnose.Site) int {
		return cmp.Compare(a.Blame/float64(r.asked[a]+1), b.Blame/float64(r.asked[b]+1))
	})
	turn := r.asked[site]
	r.asked[site]++
	q := question{Site: site, strategy: Infill, spec: r.Spec, span: site.Statements[turn%len(site.Statements)], failures: r.c.Failures(mostFailures)}
	switch {
	case r.Strategy == Infill:
	case site.Function == nil || site.Function.End-site.Function.Start > longestFunction:
		r.c.Note("In %s the writer was asked for single statements, as they are in no function of at most %d bytes.", site.File.Path, longestFunction)
	default:
		if q.strategy, q.span = Resample, linesOf(site.File, *site.Function); turn%2 == 1 {
			q.failures = nil
		}
	}
	return q
}

func (r *rewriter) ask(ctx context.Context, q question) ([]writer.Reply, error) {
	request := q.request()
	request.Temperature, request.TopP = temperature, topP
	for i := r.written.Replies; i < min(r.written.Replies+samplesAtOnce, r.Samples); i++ {
		request.Seeds = append(request.Seeds, r.Seed*1000+uint64(i))
	}
	// A reply is expected to be as long as what it replaces.
	expected, lengths := max(q.span.Len(), 1), make([]int, len(request.Seeds))
	show := func() {
		done := r.written.Replies * expected
		for _, length := range lengths {
			done += min(length, expected)
		}
		r.c.ShowProgress("Asking the writer", 100*done/expected, 100*r.Samples)
	}
	request.Stream = func(reply int, text string) bool {
		lengths[reply] = len(text)
		show()
		_, closed := firstBlock(text)
		return !closed
	}
	show()
	return r.Writer.Write(ctx, request)
}

func (r *rewriter) try(ctx context.Context, q question, reply writer.Reply, passes func(Patch)) error {
	r.written.Replies, r.written.Tokens = r.written.Replies+1, r.written.Tokens+reply.Tokens
	if reply.CutOff {
		r.written.CutOff++
		return nil
	}
	d, usable := q.draftOf(ctx, reply)
	if !usable {
		r.written.Unparsed++
		return nil
	}
	switch code := d.code(); {
	case code == draft{q.File, q.Outline}.code():
		r.written.Unchanged++
	case r.seen[code]:
		r.written.Duplicates++
	default:
		r.seen[code], r.written.Checked = true, r.written.Checked+1
		found, err := r.check(ctx, q, editsBetween(q.File, d.File))
		if err != nil {
			return err
		}
		if found.Verdict == PassesAll {
			found, err = r.shrink(ctx, q, found)
			passes(found)
		} else if found.Check.Fixed > len(found.Check.Broken) {
			r.helpful = append(r.helpful, found)
		}
		return err
	}
	return nil
}

func (r *rewriter) tell() {
	w := r.written
	if w.Replies > 0 {
		r.c.Note("%s wrote %s in %.0f s: %d checked, %d unchanged, %d repeated, %d cut off, %d that did not parse.",
			w.Writer, english.Plural(w.Replies, "reply", "replies"), w.Seconds, w.Checked, w.Unchanged, w.Duplicates, w.CutOff, w.Unparsed)
	}
	if w.Error != "" {
		r.c.Note("The writer failed: %s.", w.Error)
	}
}
