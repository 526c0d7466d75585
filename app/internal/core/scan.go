package core

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/model/tensor"
	"bugmap/plugins/sdk"
)

// ScanOptions are the user's choices for a whole scan, besides those of a Config.
type ScanOptions struct {
	Method    score.Method
	Reduction sdk.Reduction
	// Writer is whom the method Prompt asks.
	Writer Writer
	// Budget, if set, is how long the scan may take. It then ranks all code from its text, and reads the likeliest first.
	Budget time.Duration
	// Diff keeps to the functions that changed since HEAD parted from a revision, and Staged to those that the next
	// commit would change.
	Diff   string
	Staged bool
	// Progress is told the bytes that the model has read and has to read.
	Progress func(done, total int64)
}

// ProbeFor gives the EngineOptions.Probe that a method needs, from the one that the user chose, or "".
func ProbeFor(method score.Method, chosen string) (string, error) {
	switch {
	case method == score.Surprisal:
		return cmp.Or(chosen, NoProbe), nil
	case method.Signal().IsProbe && chosen == NoProbe:
		return "", fmt.Errorf("--method %s needs a probe", method)
	case method.Signal().NeedsStates:
		return cmp.Or(chosen, ShippedProbe), nil
	}
	return chosen, nil
}

// CheckReduction fails if no plugin offers a reduction.
func (c *Core) CheckReduction(reduction sdk.Reduction) error {
	if c.plugins.ForReduction(reduction, nil) == nil {
		return fmt.Errorf("no plugin offers the reduction %q: `bugmap plugins` lists them", reduction)
	}
	return nil
}

// Scoring gives the options that the audit's files are scored with, before any weights.
func (a *Audit) Scoring(options ScanOptions) scan.Options {
	scoring := a.core.scoring(a.Config)
	scoring.Top = 1 // the audit chooses among all the findings
	scoring.Method = options.Method
	scoring.Reduction = options.Reduction
	scoring.Writer = options.Writer
	scoring.Progress = options.Progress
	return scoring
}

// Scan scores the audit's paths. If ctx ends first, the report has the files that were finished.
func (a *Audit) Scan(ctx context.Context, options ScanOptions) (*report.Report, error) {
	if err := a.checkBaseline(); err != nil {
		return nil, err
	}
	listing, err := a.list(ctx, options)
	if err != nil {
		return nil, err
	}
	return a.score(ctx, listing, Shard{}, options)
}

// list gives the files of the whole scan, and limits the audit to the changes among them.
func (a *Audit) list(ctx context.Context, options ScanOptions) (Listing, error) {
	listing, err := a.audit.List(ctx, a.request.Paths)
	switch {
	case err != nil:
	case options.Staged:
		err = a.audit.LimitToStaged(ctx, &listing)
	case options.Diff != "":
		err = a.audit.LimitToChanges(ctx, listing, options.Diff)
	}
	return listing, err
}

// score reads the listed files. Any shard of a scan that wants some file opens the model, so that all name the same.
func (a *Audit) score(ctx context.Context, listing Listing, shard Shard, options ScanOptions) (*report.Report, error) {
	scoring := a.Scoring(options)
	scoring.FileDone = a.audit.Add
	scoring.Only = func(path string) bool { return a.audit.Wants(path) && shard.Holds(path) }
	if !slices.ContainsFunc(listing.Files, func(file source.Location) bool { return a.audit.Wants(file.Path) }) {
		return a.emptyReport(listing, scoring), nil // not worth a download
	}
	if options.Method == score.Prompt {
		isLeftOut := func(file source.Location) bool { return !scoring.Only(file.Path) }
		listing.Files = slices.DeleteFunc(listing.Files, isLeftOut)
		return scan.Prompt(ctx, listing, scoring)
	}
	eng, err := a.core.OpenEngine(ctx, nil)
	if err != nil {
		return nil, err
	}
	if !options.Method.Signal().IsGivenWith(eng.Probe()) {
		return nil, fmt.Errorf(
			"--method %s needs a probe of the model's own, which a portable one is not",
			options.Method,
		)
	}
	p := a.core.newProject(a.audit.Workspace, a.Config)
	defer p.Close()
	_ = p.readHistory(ctx) // if ctx has ended, the report says that no file was reached
	scoring.Ranker = p.ranker(a.audit.RealPath)
	scoring.Slips = true
	scoring.Budget = options.Budget
	scoring.FirstMap = options.Budget > 0

	var result *report.Report
	err = a.core.UseEngine(context.WithoutCancel(ctx), func(_ context.Context, _ *Engine, yield func()) (err error) {
		scoring.Progress = thenYield(options.Progress, yield)
		result, err = scan.Scan(ctx, eng, listing, scoring)
		return err
	})
	return result, err
}

func (a *Audit) emptyReport(listing Listing, scoring scan.Options) *report.Report {
	builder := report.NewBuilder(0, 0)
	builder.Skip(listing.Skipped...)
	return builder.Report(a.core.methodWithoutModel(scoring))
}

// methodWithoutModel is for a report that the model had no part in.
func (c *Core) methodWithoutModel(scoring scan.Options) report.Method {
	return report.Method{
		Model: c.EngineOptions().Model, Device: tensor.Info{Kind: report.NoDevice},
		Ranking: scoring.Method, Context: string(scoring.Context), Unit: scoring.Unit, Reduction: scoring.Reduction,
	}
}
