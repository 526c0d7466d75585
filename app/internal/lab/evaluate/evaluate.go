// Package evaluate measures how well lines are ranked on bugs whose faulty lines are known, always
// beside two baselines. It imports corpus, stats, scan and the packages below scan.
package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// The methods that every evaluation has.
const (
	Random      = "random"
	LongestLine = "longest body line"
)

// Scan is the method that ranks as a user's scan does.
const Scan = "scan"

// lineMethod is a named way to score a scanned line.
type lineMethod struct {
	name  string
	score func(score.Line) float64
}

func lineMethodsOf(eng *engine.Engine) []lineMethod {
	var lineMethods []lineMethod
	for _, signal := range slices.Backward(score.ModelSignals) {
		if !signal.IsGivenWith(eng.Probe()) {
			continue
		}
		lineMethods = append(lineMethods, lineMethod{signal.Label, func(l score.Line) float64 {
			if signal.IsProbe { // its evidence is a share of the function's total
				return signal.Of(l.Evidence) * l.Suspicion
			}
			return signal.Of(l.Evidence)
		}})
	}
	return append(lineMethods, lineMethod{Scan, func(l score.Line) float64 { return l.Score }})
}

// Trial is one bug, as each method, by name, ranks its buggy text and its fixed text.
type Trial struct {
	corpus.Bug
	Buggy, Fixed map[string]stats.Ranking
}

// Run scans the bugs as a user's scan would, and measures the result. A stopped run resumes from the cache.
// If the options have a writer, it is asked about each buggy text too.
func Run(ctx context.Context, eng *engine.Engine, bugs []corpus.Bug, options scan.Options) (*Result, error) {
	listing := project.Listing{}
	unknown := map[string]bool{}
	for i, bug := range bugs {
		if len(bug.FaultyLines) > 0 {
			buggy, fixed := textsOf(i, bug, options.Plugins)
			listing.Files = append(listing.Files, buggy, fixed)
			if options.Plugins.ForFile(buggy.Path) == nil && !unknown[bug.Language] {
				unknown[bug.Language] = true
				options.Notice(
					fmt.Sprintf(
						"no plugin has the language %q, so its bugs are read as runs of lines, comments included",
						bug.Language,
					),
				)
			}
		}
	}
	options.Unit = sdk.ByLine
	options.Reduction = sdk.Sum
	options.Top = 1
	options.ContextLines = 0
	scoring, err := scan.Scan(ctx, eng, listing, options)
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}

	r := ranker{scan: scoring, lineMethods: lineMethodsOf(eng), host: options.Plugins}
	if options.Writer != nil {
		listing.Files = slices.DeleteFunc(
			listing.Files,
			func(text source.Location) bool { return !strings.Contains(text.Path, "/buggy/") },
		)
		r.prompted, err = scan.Prompt(ctx, listing, options)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
	}
	var trials []Trial
	var leftOut []LeftOut
	for i, bug := range bugs {
		t := Trial{Bug: bug}
		buggy, fixed := textsOf(i, bug, options.Plugins)
		if t.Buggy, err = r.rank(ctx, buggy, bug); err != nil {
			return nil, fmt.Errorf("bug %s: %w", bug.ID, err)
		}
		if t.Fixed, err = r.rank(ctx, fixed, corpus.Bug{Unit: bug.Unit}); err != nil {
			return nil, fmt.Errorf("the fix of bug %s: %w", bug.ID, err)
		}
		switch {
		case len(bug.FaultyLines) == 0:
			leftOut = append(leftOut, LeftOut{bug.ID, "it has no faulty lines"})
		case t.Buggy == nil:
			skip := scoring.Skipped[slices.IndexFunc(scoring.Skipped, func(s source.Skip) bool { return s.Path == buggy.Path })]
			leftOut = append(leftOut, LeftOut{bug.ID, "a scan skips it as " + string(skip.Reason)})
		default:
			trials = append(trials, t)
		}
	}
	var methods []string
	for _, w := range r.lineMethods {
		methods = append(methods, w.name)
	}
	if r.prompted == nil {
		return Measure(eng, options.Context, methods, trials, leftOut), nil
	}
	result := Measure(eng, options.Context, append(methods, string(score.Prompt)), trials, leftOut)
	result.Writer = r.prompted.Model
	for _, t := range trials {
		if t.Buggy[string(score.Prompt)].Highest() == 0 {
			result.Unanswered++
		}
	}
	return result, nil
}

func textsOf(index int, bug corpus.Bug, host *plugins.Host) (buggy, fixed source.Location) {
	name := corpus.FileName(bug.Language, host)
	return source.Location{Path: fmt.Sprintf("%d/buggy/%s", index, name), Text: bug.Buggy},
		source.Location{Path: fmt.Sprintf("%d/fixed/%s", index, name), Text: bug.Fixed}
}

type ranker struct {
	// prompted may be nil.
	scan, prompted *report.Report
	lineMethods    []lineMethod
	host           *plugins.Host
}

// rank gives each method's ranking of the scored lines of a text, or nil if the scan has none.
func (r ranker) rank(
	ctx context.Context,
	text source.Location,
	bug corpus.Bug,
) (rankings map[string]stats.Ranking, err error) {
	scored, found := r.scan.File(text.Path)
	if !found {
		return nil, nil
	}
	file := source.New(text.Path, []byte(text.Text))
	outline := &sdk.Outline{}
	if scored.Outline != report.NoOutline {
		if outline, err = r.host.ForFile(text.Path).Outline(ctx, []byte(file.Text)); err != nil {
			return nil, err
		}
	}
	code := file.CodeLines(outline)
	rankings = map[string]stats.Ranking{}
	for _, line := range scored.Lines {
		scores := map[string]float64{}
		for _, w := range r.lineMethods {
			scores[w.name] = w.score(line)
		}
		if r.prompted != nil {
			if asked, found := r.prompted.File(text.Path); found {
				named, _ := asked.Line(line.Line)
				scores[string(score.Prompt)] = named.Score
			}
		}
		AddLine(rankings, bug, line.Line, code[line.Line], scores)
	}
	return rankings, nil
}

// AddLine adds the next line of code of a bug to the rankings of some methods, and of the baselines.
func AddLine(rankings map[string]stats.Ranking, bug corpus.Bug, number int, code string, scores map[string]float64) {
	scores[Random], scores[LongestLine] = 0, float64(len(corpus.Words(code)))
	if len(rankings) == 0 && bug.Unit == "function" {
		scores[LongestLine] = 0
	}
	for method, score := range scores {
		rankings[method] = append(
			rankings[method],
			stats.Ranked{Score: score, Faulty: slices.Contains(bug.FaultyLines, number)},
		)
	}
}
