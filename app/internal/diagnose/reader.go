package diagnose

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// These are sizes and not times, so that the same failure has the same code read on every machine that is quick enough.
const (
	// readBytesPerSecond of the budget go to the model: a sixth of its time on two slow cores.
	readBytesPerSecond = 600
	// portionBytes is how much is read at a time on demand. Each reading also costs a parse of the whole file.
	portionBytes = 4000
)

const readingStage = "Reading the suspect code"

// Reader has the model read suspects, within the budget. With no engine it reads nothing. It serves one goroutine.
type Reader struct {
	options  Options
	facts    *Facts
	deadline *Deadline
	// timeLeft is what scoring suspects may still take, and outOfTime means that it was cut short.
	timeLeft  time.Duration
	outOfTime bool
	// chosen and asked are by suspect: whether the budget allows reading it, and whether the model was given it.
	chosen, asked []bool
	readings      []*score.Line
	files         map[string]FileReading
	// expected has the text of the tokens that the model expected.
	expected map[int32]string
	notes    Notes
}

// FileReading is what the model has read of a file.
type FileReading struct {
	*scan.Inspection
	// NewTokens counts those that did not come from the cache.
	NewTokens int
}

// NewReader may spend so much of the budget on scoring suspects. Earlier, which may be nil, are the readings of a
// stored run.
func NewReader(facts *Facts, options Options, deadline *Deadline, most time.Duration, earlier []*score.Line) *Reader {
	count := len(facts.Suspects)
	r := &Reader{
		options: options, facts: facts, deadline: deadline, timeLeft: most,
		chosen: make([]bool, count), asked: make([]bool, count), readings: make([]*score.Line, count),
		files: map[string]FileReading{}, expected: map[int32]string{},
	}
	copy(r.readings, earlier)
	return r
}

func (r *Reader) budgetBytes() int {
	return int(max(r.options.Budget.Seconds(), 20) * readBytesPerSecond)
}

// ReadAhead is for while the passing tests run. It reads the first portion if the rest is to be read on demand, and
// otherwise only if all of the suspect code fits the budget, as no test then has a say in what is read.
func (r *Reader) ReadAhead(ctx context.Context, ranking *score.Ranking, onDemand bool) error {
	passages := r.facts.passages(ranking)
	if onDemand {
		passages = fill(passages, portionBytes)
	} else if len(fill(passages, r.budgetBytes())) < len(passages) {
		return nil
	}
	return r.read(ctx, passages, func(int, int) {})
}

// Choose picks the most suspicious functions, as many as the budget allows, and reads them now or on demand.
func (r *Reader) Choose(ctx context.Context, ranking *score.Ranking, onDemand bool) error {
	if r.options.Borrow == nil {
		return nil
	}
	all := r.facts.passages(ranking)
	chosen := fill(all, r.budgetBytes())
	if len(chosen) < len(all) {
		r.notes.Add("The model read only among the %d most suspicious of %d functions. A larger --budget reads more.",
			len(chosen), len(all))
	}
	for _, p := range chosen {
		for _, s := range p.suspects {
			r.chosen[s] = true
		}
	}
	if onDemand {
		return nil
	}
	return r.read(ctx, chosen, func(done, total int) { r.options.ShowProgress(readingStage, done, total) })
}

// Awaits reports whether a suspect is to be read on demand, and has not been.
func (r *Reader) Awaits(suspect int) bool {
	return r.chosen[suspect] && !r.asked[suspect] && !r.outOfTime
}

// ReadAround reads a suspect's function, with those of its file that are likely to be wanted next.
func (r *Reader) ReadAround(ctx context.Context, ranking *score.Ranking, suspect int) error {
	const leastShare = 0.2
	least := leastShare * ranking.Probabilities()[suspect]
	var own, others []passage
	for _, p := range r.facts.passages(ranking) {
		if slices.Contains(p.suspects, suspect) {
			own = []passage{p}
		} else if p.file == r.facts.FileOf(suspect) && r.Awaits(p.suspects[0]) && p.probability >= least {
			others = append(others, p)
		}
	}
	return r.read(ctx, fill(append(own, others...), portionBytes), func(int, int) {})
}

// read scores passages, the first ones first, until its time is up. A reading that is cut short is lost, so the
// portions start small. They grow because each one parses its files again.
func (r *Reader) read(ctx context.Context, passages []passage, progress func(done, total int)) error {
	done := 0
	for bytes := portionBytes; done < len(passages) && !r.outOfTime && r.options.Borrow != nil; bytes *= 3 {
		progress(done, len(passages))
		portion := fill(passages[done:], bytes)
		if err := r.readPortion(ctx, portion); err != nil {
			return err
		}
		done += len(portion)
	}
	return nil
}

func (r *Reader) readPortion(ctx context.Context, passages []passage) error {
	var files []*File
	for _, p := range passages {
		for _, s := range p.suspects {
			if !r.asked[s] && !slices.Contains(files, p.file) {
				files = append(files, p.file)
			}
			r.asked[s] = true
		}
	}
	for _, f := range files {
		finished, err := r.Use(ctx, r.timeLeft, func(ctx context.Context, eng *engine.Engine, yield func()) error {
			started := r.options.Now()
			err := r.readFile(ctx, eng, yield, f)
			r.timeLeft -= r.options.Now().Sub(started)
			return err
		})
		if !finished {
			r.outOfTime = err == nil
			return err
		}
	}
	return nil
}

func (r *Reader) readFile(ctx context.Context, eng *engine.Engine, yield func(), f *File) error {
	options := r.options.Scan
	options.Progress = func(int64, int64) { yield() }
	options.Wanted = func(line int) bool {
		s, isSuspect := f.SuspectAt(line)
		return isSuspect && r.asked[s]
	}
	inspection, err := scan.Inspect(ctx, eng, source.Location{Path: f.Path, Text: f.Text}, options)
	if err != nil {
		return err
	}
	newTokens := r.files[f.Path].NewTokens + inspection.Scored.Tokens - inspection.CachedTokens
	r.files[f.Path] = FileReading{inspection, newTokens}
	for _, line := range inspection.Scored.Lines {
		if s, isSuspect := f.SuspectAt(line.Line); isSuspect {
			r.readings[s] = &line
		}
	}
	for _, token := range inspection.Tokens {
		r.expected[token.Expected] = eng.TokenText(token.Expected)
	}
	return nil
}

// Use gives work a turn at the engine, and ends it after a time or with the budget. It is no error to run out of time,
// or to have no engine.
func (r *Reader) Use(ctx context.Context, most time.Duration, work EngineWork) (finished bool, err error) {
	if r.options.Borrow == nil || most <= 0 || r.deadline.Left() <= 0 {
		return false, ctx.Err()
	}
	inBudget, cancel := context.WithTimeout(ctx, r.deadline.Left())
	defer cancel()
	outOfTime := false
	err = r.options.Borrow(inBudget, func(ctx context.Context, eng *engine.Engine, yield func()) error {
		turn, cancel := context.WithTimeout(ctx, most)
		defer cancel()
		err := work(turn, eng, yield)
		outOfTime = turn.Err() != nil
		return err
	})
	if err != nil && (outOfTime || inBudget.Err() != nil) {
		return false, ctx.Err()
	}
	return err == nil, err
}

// Readings gives the model's scores so far, by suspect.
func (r *Reader) Readings() []*score.Line { return slices.Clone(r.readings) }

// Files gives what has been read so far, by path.
func (r *Reader) Files() map[string]FileReading { return maps.Clone(r.files) }

// TokensIn gives the model's tokens that touch a span of a file.
func (r *Reader) TokensIn(path string, span source.Span) []score.Token {
	reading, isRead := r.files[path]
	if !isRead {
		return nil
	}
	tokens := reading.Tokens
	from := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > span.Start })
	to := sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= max(span.End, span.Start+1) })
	return tokens[from:max(from, to)]
}

// ExpectedText is what the model thought likeliest in the place of one of its tokens.
func (r *Reader) ExpectedText(token score.Token) string { return r.expected[token.Expected] }

// Notes say what the model did not read.
func (r *Reader) Notes(ranking *score.Ranking) []string {
	if !r.outOfTime {
		return slices.Clone(r.notes)
	}
	isRead := map[int]bool{}
	for i, reading := range r.readings {
		if reading != nil {
			isRead[ranking.Facts.Candidates[i].Function] = true
		}
	}
	return []string{fmt.Sprintf(
		"Time ran out for the model, which read %d of the %d suspect functions. A larger --budget reads more.",
		len(isRead), len(ranking.Facts.Functions),
	)}
}

// IsOutOfTime reports whether the budget ended its reading.
func (r *Reader) IsOutOfTime() bool { return r.outOfTime }

// MethodOf describes an engine that reads as some options say.
func MethodOf(eng *engine.Engine, options scan.Options) report.Method {
	method := report.Method{
		Model: eng.ModelName(), Probe: eng.ProbeName(), ProbeHash: eng.ProbeHash(), Device: eng.Device(),
		Ranking: options.Method, Context: string(options.Context), Unit: options.Unit, Reduction: options.Reduction,
	}
	if method.Ranking == "" {
		method.Ranking = score.Fused
	}
	return method
}
