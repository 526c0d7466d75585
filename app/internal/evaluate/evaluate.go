// Package evaluate measures how well lines are ranked on bugs whose faulty lines are known, always
// beside two baselines. It imports locate, and the parts and data of app.
package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/corpus"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/stats"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// The methods, in the order of every table.
const (
	random = iota
	longestLine
	surprisal
	scanScore
	methodCount
)

var methodNames = [methodCount]string{"random", "longest body line", "surprisal", "scan"}

// trial is one bug, as each method ranks its buggy text and its fixed text.
type trial struct {
	corpus.Bug
	buggy, fixed [methodCount]stats.Ranking
}

// Run scans the bugs as a user's scan would, and measures the result. A stopped run resumes from the cache.
func Run(ctx context.Context, eng *engine.Engine, bugs []corpus.Bug, options locate.Options) (*Result, error) {
	result := &Result{Version: Version, LeftOut: []LeftOut{}}
	listing, unknown := project.Listing{}, map[string]bool{}
	for i, bug := range bugs {
		if len(bug.FaultyLines) > 0 {
			buggy, fixed := textsOf(i, bug, options.Plugins)
			listing.Files = append(listing.Files, buggy, fixed)
			if options.Plugins.ForFile(buggy.Path) == nil && !unknown[bug.Language] {
				unknown[bug.Language] = true
				options.Notice(fmt.Sprintf("no plugin has the language %q, so its bugs are read as runs of lines, comments included", bug.Language))
			}
		}
	}
	options.Top, options.ContextLines = 1, 0
	scan, err := locate.Scan(ctx, eng, listing, options)
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	result.Model, result.Device, result.Reduction = scan.Model, scan.Device, scan.Reduction

	var trials []trial
	for i, bug := range bugs {
		t := trial{Bug: bug}
		buggy, fixed := textsOf(i, bug, options.Plugins)
		if t.buggy, err = rank(ctx, scan, buggy, bug, options.Plugins); err != nil {
			return nil, fmt.Errorf("bug %s: %w", bug.ID, err)
		}
		if t.fixed, err = rank(ctx, scan, fixed, corpus.Bug{Unit: bug.Unit}, options.Plugins); err != nil {
			return nil, fmt.Errorf("the fix of bug %s: %w", bug.ID, err)
		}
		switch {
		case len(bug.FaultyLines) == 0:
			result.LeftOut = append(result.LeftOut, LeftOut{bug.ID, "it has no faulty lines"})
		case t.buggy[random] == nil:
			skip := scan.Skipped[slices.IndexFunc(scan.Skipped, func(s source.Skip) bool { return s.Path == buggy.Path })]
			result.LeftOut = append(result.LeftOut, LeftOut{bug.ID, "a scan skips it as " + string(skip.Reason)})
		default:
			trials = append(trials, t)
		}
	}
	result.Groups = groupsOf(trials)
	for _, t := range trials {
		if t.buggy[random].TopK(len(t.buggy[random])) == 0 {
			result.Unreachable++
		}
	}
	return result, nil
}

// textsOf names a bug's texts as files of its language, so that a scan picks the right plugin.
func textsOf(index int, bug corpus.Bug, host *plugins.Host) (buggy, fixed source.Location) {
	name := "text"
	for _, plugin := range host.Plugins() {
		// A plugin named after the language comes before one that only reads a dialect of it.
		if m := plugin.Manifest(); m.Language == bug.Language && len(m.Files) > 0 && (name == "text" || m.Name == bug.Language) {
			name = strings.ReplaceAll(m.Files[0], "*", "text")
		}
	}
	return source.Location{Path: fmt.Sprintf("%d/buggy/%s", index, name), Text: bug.Buggy},
		source.Location{Path: fmt.Sprintf("%d/fixed/%s", index, name), Text: bug.Fixed}
}

var wordOrMark = regexp.MustCompile(`[\pL\pN_]+|\S`)

// rank gives each method's ranking of the scored lines of a text, or nil if the scan has none.
func rank(ctx context.Context, scan *report.Report, text source.Location, bug corpus.Bug, host *plugins.Host) (rankings [methodCount]stats.Ranking, err error) {
	scored, found := scan.File(text.Path)
	if !found {
		return rankings, nil
	}
	file, outline := source.New(text.Path, []byte(text.Text)), &sdk.Outline{}
	if scored.Outline != report.NoOutline {
		if outline, err = host.ForFile(text.Path).Outline(ctx, []byte(file.Text)); err != nil {
			return rankings, err
		}
	}
	code := file.CodeLines(outline)
	for i, line := range scored.Lines {
		length := len(wordOrMark.FindAllStringIndex(code[line.Line], -1))
		if i == 0 && bug.Unit == "function" {
			length = 0
		}
		scores := [methodCount]float64{random: 0, longestLine: float64(length), surprisal: line.Evidence.Surprisal, scanScore: line.Score}
		for method, score := range scores {
			rankings[method] = append(rankings[method], stats.Ranked{Score: score, Faulty: slices.Contains(bug.FaultyLines, line.Line)})
		}
	}
	return rankings, nil
}
