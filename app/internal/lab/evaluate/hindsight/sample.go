package hindsight

import (
	"context"
	"maps"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
)

// Sample is a past as a fit takes it.
type Sample struct {
	lines []line
	parts []sampledPart
	// These have, for each fault, the indexes of its lines and of their parts.
	faultLines, faultParts [][]int
}

type sampledPart struct {
	features score.Features
	// heat is the sum of its lines'.
	heat float64
	// isFitted marks a function that is not test code.
	isFitted bool
}

// Sample scores the past from its text alone, as a first map does. The model would take hours on the millions of lines
// that a fit needs.
func (p *Past) Sample(ctx context.Context, eng *engine.Engine, options scan.Options) (*Sample, error) {
	history, err := churn.Read(ctx, p.repository, p.commit, options.Cache, options.Notice)
	if err != nil {
		return nil, err
	}
	ranker := rank.New(func(path string) string { return path }, history, nil)
	byFile := map[string]Sample{}
	options.FirstMap = true
	options.OnlyFirstMap = true
	options.FileDone = func(file *source.File, scored report.Scored) {
		byFile[file.Path] = Sample{
			lines: linesOf(file, scored, history),
			parts: partsOf(ranker.FactsOf(file, &scored)),
		}
	}
	options.FileEstimated = options.FileDone
	if _, err := p.scanByLine(ctx, eng, options); err != nil {
		return nil, err
	}
	all := &Sample{}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		for _, l := range byFile[path].lines {
			l.part += len(all.parts)
			all.lines = append(all.lines, l)
		}
		all.parts = append(all.parts, byFile[path].parts...)
	}
	all.faultLines, all.faultParts = placeFaults(all.lines, p.faults.Found)
	return all, nil
}

func partsOf(facts score.Facts) (parts []sampledPart) {
	ranking := score.Rank(facts, score.ProjectWeights)
	for i, context := range facts.Contexts {
		parts = append(parts, sampledPart{
			features: ranking.Features(i),
			heat:     context.Heat * float64(len(context.Lines)),
			isFitted: context.IsFunction && context.Role == "" && context.Heat > 0,
		})
	}
	return parts
}

// faultsAtTop is how many of the faults lie in the top lines, by some score of each line.
func (s *Sample) faultsAtTop(percent int, scoreOf func(line) float64) (held float64) {
	scores := make([]float64, len(s.lines))
	for i, l := range s.lines {
		scores[i] = scoreOf(l)
	}
	for _, part := range recallAtTop(scores, float64(percent*len(scores))/100, s.faultLines) {
		held += part
	}
	return held
}
