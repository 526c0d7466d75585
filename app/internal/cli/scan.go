package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/audit"
	"bugmap/app/internal/cache"
	"bugmap/app/internal/churn"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/rank"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/model/tensor"
	"bugmap/plugins/sdk"
)

// scanCommand holds the flags of scan.
type scanCommand struct {
	*inquiry
	tests           bool
	ranking         *rankFlags
	engine          *engine.Options
	writer          *writerFlags
	audit           *auditFlags
	parts           *partFlags
	noCache         *bool
	unit, reduction *string
	method, context *string
}

func newScan(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "scan [PATH...] [-- COMMAND]",
		Short: "Rank the most suspicious lines of files and folders",
		Long: "Scan reads files and folders (by default the current one), and ranks their functions by the line\n" +
			"that is likeliest to hold a bug. It runs nothing in them, and writes only what you ask for. Scores\n" +
			"are cached, so a second scan, or one that was stopped, reads only what is new.\n\n" +
			"With --tests, or a test command after --, it runs the tests on a copy, in a sandbox, and ranks\n" +
			"the lines that the failing ones ran.\n\n" +
			"Exit codes: 0 done, 1 --fail-on is met, 2 failed or nothing scanned, 3 incomplete.",
		Example: "  bugmap scan src\n  bugmap scan --tests\n  bugmap scan --since main -- pytest -k discount\n  bugmap scan --unit function --reduce mean main.go util.go\n  bugmap scan --top 50 -o report.html -o report.sarif\n  bugmap scan --diff main",
	}
	s, flags := &scanCommand{inquiry: addInquiryFlags(command, console), engine: addEngineFlags(command, console, "auto")}, command.Flags()
	s.audit, s.parts = addAuditFlags(command), addPartFlags(command)
	s.ranking = addRankFlags(command)
	flags.BoolVar(&s.tests, "tests", false, "find and run the tests, and take the failing ones as evidence")
	s.noCache = flags.Bool("no-cache", false, "neither read nor keep cached scores")
	s.method = addChoice(command, "method", "which witness ranks; fused is all of the model's, and prompt asks a --writer", "fused", "head", "bap", "surprisal", "prompt")
	s.writer = addWriterFlags(command, "names lines for --method prompt or, with tests, judges a trace")
	s.writer.addSpec()
	s.context = addReadingFlags(command, s.engine)
	s.unit = addChoice(command, "unit", "what to rank", "line", "statement", "block", "function")
	s.reduction = flags.String("reduce", "sum", "how tokens make one score: sum, mean, max, or a plugin's own")
	complete(command, "reduce", "sum", "mean", "max")
	command.RunE = s.run
	return command
}

func (s *scanCommand) run(command *cobra.Command, args []string) error {
	paths, testCommand, err := splitAtDash(command, args)
	if err != nil {
		return err
	}
	if s.tests = s.tests || len(testCommand) > 0; s.since != "" && !s.tests && s.trace == "" {
		return errors.New("--since needs a failure to explain: add --tests or --trace")
	}
	if err := s.checkWriter(command); err != nil {
		return err
	}
	ofFailure := s.tests || s.trace != ""
	if err := s.parts.check(command, s.audit.outputs, ofFailure); err != nil {
		return err
	}
	if err := s.ranking.check(s.budget, ofFailure, evidence.Method(*s.method)); err != nil {
		return err
	}
	host, err := openPlugins(s.console)
	if err != nil {
		return err
	}
	defer host.Close()
	a, err := s.audit.begin(command, s.console, host, orHere(paths), ofFailure)
	if err == nil && s.parts.shard.Count == 0 {
		err = s.audit.checkBaseline(a)
	}
	if err != nil {
		return err
	}
	return s.scan(command, a, paths, testCommand)
}

func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

func (s *scanCommand) checkWriter(command *cobra.Command) error {
	prompts := evidence.Method(*s.method) == evidence.Prompt
	switch {
	case prompts && !s.writer.isSet():
		return errors.New("--method prompt needs --writer")
	case prompts && (s.tests || s.trace != "" || slices.ContainsFunc([]string{"unit", "reduce", "context", "probe", "spec"}, command.Flags().Changed)):
		return errors.New("--method prompt ranks lines from the code alone, so it takes no tests, --trace, --unit, --reduce, --context, --probe or --spec")
	case !prompts && !s.tests && s.writer.isSet():
		return errors.New("--writer needs --method prompt, or --tests")
	}
	return s.writer.check()
}

func (s *scanCommand) scan(command *cobra.Command, a *audit.Audit, paths, testCommand []string) (err error) {
	ctx, host := command.Context(), a.Plugins
	options := locate.Options{
		Unit: sdk.Unit(*s.unit), Reduction: sdk.Reduction(strings.ToLower(*s.reduction)), Top: 1, // the audit chooses among all the findings
		Method: evidence.Method(*s.method), Context: locate.Context(*s.context), Plugins: host, Notice: s.console.notice, Progress: s.console.scanning,
	}
	if host.ForReduction(options.Reduction, nil) == nil {
		return fmt.Errorf("no plugin offers the reduction %q: `bugmap plugins` lists them", options.Reduction)
	}

	var closeWriter func()
	if options.Writer, closeWriter, err = s.writer.open(ctx, *s.engine); err != nil {
		return err
	}
	defer closeWriter()

	if a.OfFailure {
		result, err := s.diagnose(ctx, a, paths, testCommand, options)
		if err != nil {
			return err
		}
		return s.audit.conclude(command, s.console, a, result)
	}

	listing, err := s.parts.list(ctx, a, orHere(paths))
	if err != nil {
		return err
	}
	var part audit.Part
	if s.parts.shard.Count > 0 {
		part = s.parts.part(command, orHere(paths), listing)
	}
	options.Settled, options.Only = a.Add, func(path string) bool { return a.Wants(path) && part.Shard.Holds(path) }
	result, err := s.score(ctx, a, listing, options)
	switch {
	case err != nil:
		return err
	case part.Shard.Count > 0:
		return s.keepShard(ctx, a, part, result)
	}
	return s.audit.conclude(command, s.console, a, result)
}

// score reads the listed files. Any shard of a scan that wants some file opens the model, so that all name the same.
func (s *scanCommand) score(ctx context.Context, a *audit.Audit, listing project.Listing, options locate.Options) (*report.Report, error) {
	if !slices.ContainsFunc(listing.Files, func(file source.Location) bool { return a.Wants(file.Path) }) { // not worth a download
		builder := report.NewBuilder(0, 0)
		builder.Skip(listing.Skipped...)
		return builder.Report(report.Method{
			Model: s.engine.Model, Device: tensor.Info{Kind: "none"},
			Ranking: options.Method, Context: *s.context, Unit: options.Unit, Reduction: options.Reduction,
		}), nil
	}
	if options.Method == evidence.Prompt {
		listing.Files = slices.DeleteFunc(listing.Files, func(file source.Location) bool { return !options.Only(file.Path) })
		return locate.Prompt(ctx, listing, options)
	}
	eng, err := s.openEngine(ctx, &options)
	if err != nil {
		return nil, err
	}
	defer eng.Close()
	var history *churn.History
	if !s.ranking.noHistory {
		history = churn.OfHead(ctx, a.Workspace.Repository(), options.Cache, s.console.notice)
	}
	defer history.Close()
	options.Ranker, options.Budget = rank.New(a.NameOf(), history), s.ranking.budget
	return locate.Scan(ctx, eng, listing, options)
}

// openEngine also gives the options their cache.
func (s *scanCommand) openEngine(ctx context.Context, options *locate.Options) (*engine.Engine, error) {
	s.engine.Cache = openCache(s.console)
	if !*s.noCache {
		options.Cache = s.engine.Cache
	}
	switch options.Method {
	case evidence.Surprisal:
		s.engine.Probe = cmp.Or(s.engine.Probe, engine.NoProbe)
	case evidence.Head, evidence.BAP:
		if s.engine.Probe = cmp.Or(s.engine.Probe, engine.ShippedProbe); s.engine.Probe == engine.NoProbe {
			return nil, fmt.Errorf("--method %s needs a probe", options.Method)
		}
	}
	return engine.Open(ctx, *s.engine)
}

// openCache returns nil, which holds nothing, if there can be no cache.
func openCache(console *console) *cache.Store {
	store, err := cache.Open()
	if err != nil {
		console.notice(fmt.Sprintf("scores are not being cached: %v", err))
	}
	return store
}

// verdict keeps a scan that missed code from looking like a clean one.
func verdict(ctx context.Context, result *report.Report) error {
	switch {
	case !result.Complete && ctx.Err() != nil:
		return ctx.Err()
	case result.Tests != nil && len(result.Tests.Results) > 0 && result.Tests.Evidence() == 0:
		red := result.Tests.Unexplained(nil)
		if red != "" && !result.HasScanned() {
			return incomplete{errors.New("nothing is ranked: " + red)}
		}
	case !result.HasScanned():
		return errors.New("nothing was scanned")
	case slices.ContainsFunc(result.Skipped, func(skip source.Skip) bool { return skip.Reason == source.NotReached }):
		return incomplete{errors.New("the scan is incomplete: some files were not reached")}
	case !result.Complete:
		return incomplete{errors.New("the scan is incomplete: some paths could not be read")}
	}
	return nil
}
