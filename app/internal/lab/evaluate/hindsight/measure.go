package hindsight

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate"
	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// The methods, the baselines first.
const (
	random = iota
	longestLine
	longestFunction
	churnOnly
	modelOnly
	withoutHistory
	withHistory
	methodCount
)

var methodNames = [methodCount]string{
	evaluate.Random,
	evaluate.LongestLine,
	"longest function",
	"churn only",
	"model only",
	"scan, no history",
	evaluate.Scan,
}

// line is a line of code, with each method's score.
type line struct {
	corpus.Place
	// part numbers the functions, and the stretches between them, across the project.
	part   int
	scores [methodCount]float64
}

// Measure scans the past as a user's scan would have then, with no commit after it. A stopped run resumes from the
// cache.
func (p *Past) Measure(ctx context.Context, eng *engine.Engine, options scan.Options) (*Result, error) {
	history, err := churn.Read(ctx, p.repository, p.commit, options.Cache, options.Notice)
	if err != nil {
		return nil, err
	}
	byFile := map[string][]line{}
	options.FileDone = func(file *source.File, scored report.Scored) {
		lines := linesOf(file, scored, history)
		setScores(lines, withoutHistory, weighed(file, scored, nil))
		setScores(lines, withHistory, weighed(file, scored, history))
		byFile[file.Path] = lines
	}
	scoring, err := p.scanByLine(ctx, eng, options)
	if err != nil {
		return nil, err
	}
	var lines []line
	parts := 0
	for _, file := range scoring.Files {
		first := parts
		for _, l := range byFile[file.Path] {
			l.part += first
			lines = append(lines, l)
			parts = max(parts, l.part+1)
		}
	}
	result := measure(lines, parts, p.faults.Found)
	if result.Faults == 0 {
		return nil, errors.New("no later fix changed a line of code that was there: name an older commit")
	}
	result.Commit = p.commit
	result.End = p.end
	result.Files = len(scoring.Files)
	result.FilesLeftOut = p.leftOut + len(scoring.Skipped)
	result.Large = p.faults.Large
	result.Elsewhere = p.faults.Newer + len(p.faults.Found) - result.Faults
	result.Model = scoring.Model
	result.Device = scoring.Device
	result.Probe = scoring.Probe
	result.ProbeHash = scoring.ProbeHash
	result.HistoryCommits = len(history.Commits)
	return result, nil
}

// scanByLine fails if ctx ends, as a part of the past would give a wrong figure.
func (p *Past) scanByLine(ctx context.Context, eng *engine.Engine, options scan.Options) (*report.Report, error) {
	options.Unit = sdk.ByLine
	options.Reduction = sdk.Sum
	options.Top = 1
	scoring, err := scan.Scan(ctx, eng, p.listing, options)
	return scoring, cmp.Or(err, ctx.Err())
}

// weighed gives a copy of a file's lines, with the project's weights.
func weighed(file *source.File, scored report.Scored, history *churn.History) report.File {
	own := report.Scored{File: report.File{Lines: slices.Clone(scored.Lines)}, Parts: scored.Parts}
	// Generated files are left out already.
	rank.New(func(path string) string { return path }, history, nil).Weigh(file, &own)
	return own.File
}

func setScores(lines []line, method int, scanned report.File) {
	for i := range lines {
		scoredLine, _ := scanned.Line(lines[i].Line)
		lines[i].scores[method] = scoredLine.Score
	}
}

// linesOf scores a file, whose scores have no project weights yet, by the methods that need none.
func linesOf(file *source.File, scored report.Scored, history *churn.History) (lines []line) {
	changes := history.Of(file.Path, file)
	for index, part := range scored.Parts {
		meanChanges := changes.Mean(part.Lines)
		for i, number := range part.Lines {
			l := line{Place: corpus.Place{Path: file.Path, Line: number}, part: index}
			l.scores[churnOnly] = meanChanges
			if part.IsFunction {
				l.scores[longestFunction] = float64(len(part.Lines))
			}
			if part.IsFunction && i > 0 {
				l.scores[longestLine] = float64(len(corpus.Words(file.Line(number))))
			}
			lines = append(lines, l)
		}
	}
	setScores(lines, modelOnly, scored.File)
	return lines
}
