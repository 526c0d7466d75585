package train

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/scan"
	"bugmap/probe"
)

// adaptingRateFactor is low, as a team has hundreds of fixes where the probe has seen thousands.
const adaptingRateFactor = 0.3

// Comparison is how a probe ranks bugs that played no part in adapting it, before and after. Shares are from 0 to 1.
type Comparison struct {
	Bugs int
	// These are top-1.
	LongestLine, Before, After float64
	// Gain is After less Before, bug by bug.
	Gain stats.Estimate
}

// minBugsToCompare is the number of bugs under which a bootstrap interval would mislead.
const minBugsToCompare = 20

// Verdict says in words whether adapting helped.
func (c Comparison) Verdict() string {
	switch {
	case c.Bugs < minBugsToCompare:
		return "That is too few bugs to tell whether adapting helped."
	case c.Gain.Low > 0:
		return "Adapting helped."
	case c.Gain.High < 0:
		return "Adapting did harm: keep the probe that you had."
	}
	return "Adapting made no clear difference."
}

// Adapt trains the engine's probe further, and evaluates the result on the latest bugs of each project,
// which it sets aside first. The engine must keep states, and is left using the new probe.
func Adapt(
	ctx context.Context,
	eng *engine.Engine,
	bugs []corpus.Bug,
	options Options,
) (*probe.Probe, Comparison, error) {
	if eng.Probe() == nil {
		return nil, Comparison{}, errors.New("there is no probe to adapt")
	}
	r := &run{Options: options, engine: eng}
	p := eng.Probe().Clone()
	r.Design = p.Design
	bugs, testBugs := splitLatest(bugs)
	if err := r.prepare(ctx, bugs); err != nil {
		return nil, Comparison{}, err
	}
	before, err := r.evaluateOn(ctx, testBugs)
	if err != nil {
		return nil, Comparison{}, err
	}
	if err := r.trainParts(ctx, p, adaptingRateFactor); err != nil {
		return nil, Comparison{}, err
	}
	// The calibration stays, as it came from more bugs than a team can hold back. But a probe that knew
	// one kind of bug may now know both.
	if r.slips() != p.Calibration.Slips {
		p.Calibration.Slips = usualSlips
	}
	p.Recipe += "; then adapted on " + r.recipe()
	if err := r.use(ctx, p); err != nil {
		return nil, Comparison{}, err
	}
	after, err := r.evaluateOn(ctx, testBugs)
	if err != nil || len(after.Trials) == 0 {
		return p, Comparison{}, err
	}
	return p, compare(before.Trials, after.Trials), nil
}

func (r *run) evaluateOn(ctx context.Context, bugs []corpus.Bug) (*evaluate.Result, error) {
	result, err := evaluate.Run(ctx, r.engine, bugs, scan.Options{
		Context:  r.Context,
		Plugins:  r.Plugins,
		Notice:   r.Log,
		Progress: func(done, total int64) { r.Progress("Judging", done, total) },
	})
	if err != nil {
		return nil, fmt.Errorf("judging the probe: %w", err)
	}
	return result, nil
}

func compare(before, after []evaluate.Trial) Comparison {
	var longest, old, adapted, gains []float64
	for i := range after {
		longest = append(longest, after[i].Buggy[evaluate.LongestLine].TopK(1))
		old = append(old, before[i].Buggy[evaluate.Scan].TopK(1))
		adapted = append(adapted, after[i].Buggy[evaluate.Scan].TopK(1))
		gains = append(gains, adapted[i]-old[i])
	}
	return Comparison{
		Bugs:        len(after),
		LongestLine: stats.Mean(longest),
		Before:      stats.Mean(old),
		After:       stats.Mean(adapted),
		Gain:        stats.Bootstrap(gains),
	}
}
