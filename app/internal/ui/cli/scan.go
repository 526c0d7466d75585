package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// scanCommand holds the flags of scan.
type scanCommand struct {
	*symptomFlags
	tests     bool
	ranking   *rankFlags
	engine    *core.EngineOptions
	writer    *writerFlags
	audit     *auditFlags
	parts     *partFlags
	noCache   *bool
	reduction *string
	method    *string
}

func newScan(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "scan [PATH...] [-- COMMAND]",
		Short: "Rank the most suspicious lines of files and folders",
		Long: "Scan reads files and folders (by default the current one), and ranks their functions by the line\n" +
			"that is likeliest to hold a bug. It runs nothing in them, and writes only what you ask for. Scores\n" +
			"are cached, so a second scan, or one that was stopped, reads only what is new.\n\n" +
			"With --tests, or a test command after --, it runs the tests on a copy, in a sandbox, and ranks\n" +
			"the lines that the failing ones ran. With --issue or --about it ranks the code that a bug report\n" +
			"points to, and with --like the code that resembles a known fault.\n\n" +
			"Exit codes: 0 done, 1 --fail-on is met, 2 failed or nothing scanned, 3 incomplete.",
		Example: "  bugmap scan src\n" +
			"  bugmap scan --tests\n" +
			"  bugmap scan --about \"the total is wrong when there is a discount\"\n" +
			"  bugmap scan --like HEAD\n" +
			"  bugmap scan --since main -- pytest -k discount\n" +
			"  bugmap scan --unit function --reduce mean main.go util.go\n" +
			"  bugmap scan --top 50 -o report.html -o report.sarif\n" +
			"  bugmap scan --diff main",
	}
	s := &scanCommand{symptomFlags: addSymptomFlags(command, console), engine: addEngineFlags(command, console, "auto")}
	flags := command.Flags()
	s.audit = addAuditFlags(command, report.BriefFormat)
	s.parts = addPartFlags(command)
	s.ranking = addRankFlags(command)
	flags.BoolVar(&s.tests, "tests", false, "find and run the tests, and take the failing ones as evidence")
	flags.BoolVar(
		&s.audit.outputs.verbose,
		"verbose",
		false,
		"with tests, show the unlikely findings and the routine notes too",
	)
	s.noCache = flags.Bool("no-cache", false, "neither read nor write cached scores")
	const methodUsage = "which signal ranks the lines; fused combines the model's signals, and prompt asks a --writer"
	var methods []string
	for _, method := range append(score.AllModelMethods(), score.Prompt) {
		methods = append(methods, string(method))
	}
	s.method = addChoice(command, "method", methodUsage, methods...)
	s.writer = addWriterFlags(command, "names lines for --method prompt or, with tests, judges a trace")
	s.writer.addSpec()
	addReadingFlags(command, s.engine)
	addChoice(command, "unit", "what to rank", core.UnitChoices...)
	s.reduction = flags.String("reduce", "sum", "how token scores are combined: sum, mean, max, or a plugin's own")
	complete(command, "reduce", "sum", "mean", "max")
	command.RunE = s.run
	return command
}

func (s *scanCommand) run(command *cobra.Command, args []string) error {
	paths, testCommand, err := splitAtDash(command, args)
	if err != nil {
		return err
	}
	s.tests = s.tests || len(testCommand) > 0
	hasFailure := s.tests || s.hasSymptom()
	if s.since != "" && !hasFailure {
		return errors.New("--since needs a failure to explain: add --tests, --trace or --issue")
	}
	if *s.audit.outputs.format == report.BriefFormat && !hasFailure {
		return errors.New("--format brief needs a failure to explain: add --tests, --trace or --issue")
	}
	if err := s.checkWriter(command); err != nil {
		return err
	}
	if err := s.parts.check(command, s.audit.outputs, hasFailure); err != nil {
		return err
	}
	if err := s.ranking.check(s.budget, hasFailure, score.Method(*s.method)); err != nil {
		return err
	}
	s.engine.Probe, err = core.ProbeFor(score.Method(*s.method), s.engine.Probe)
	if err != nil {
		return err
	}
	request, err := s.audit.request(command, s.console)
	if err != nil {
		return err
	}
	request.Paths = pathsOrCurrentFolder(paths)
	request.OfFailure = hasFailure
	s.workspace = request.Workspace

	c, err := openCore(s.console, core.Options{Engine: *s.engine, NoCache: *s.noCache, NoHistory: *s.ranking.noHistory})
	if err != nil {
		return err
	}
	defer c.Close()
	a, err := c.BeginAudit(request)
	if err != nil {
		return err
	}
	if err := s.audit.outputs.checkOverwrites(a, append([]string{s.issue, s.trace}, paths...)); err != nil {
		return err
	}
	options := core.ScanOptions{
		Method: score.Method(*s.method), Reduction: sdk.Reduction(strings.ToLower(*s.reduction)),
		Budget: s.ranking.budget, Diff: s.parts.diff, Staged: s.parts.staged, Progress: s.console.scanning,
	}
	if err := c.CheckReduction(options.Reduction); err != nil {
		return err
	}
	var closeWriter func()
	options.Writer, closeWriter, err = s.writer.open(command.Context(), c)
	if err != nil {
		return err
	}
	defer closeWriter()

	var result *report.Report
	switch {
	case hasFailure:
		result, err = s.scanFailure(command.Context(), c, a, paths, testCommand, a.Scoring(options))
	case s.parts.shard.Count > 0:
		return s.scanShard(command, a, options)
	default:
		result, err = a.Scan(command.Context(), options)
	}
	if err != nil {
		return err
	}
	return s.audit.writeReports(command, s.console, a, result)
}

func pathsOrCurrentFolder(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

func (s *scanCommand) checkWriter(command *cobra.Command) error {
	prompts := score.Method(*s.method) == score.Prompt
	switch {
	case prompts && !s.writer.isSet():
		return errors.New("--method prompt needs --writer")
	case prompts && (s.tests || s.hasSymptom() ||
		slices.ContainsFunc([]string{"unit", "reduce", "context", "probe", "spec"}, command.Flags().Changed)):
		return errors.New("--method prompt ranks lines from the code alone, so it takes no tests or other symptoms, " +
			"--unit, --reduce, --context, --probe or --spec")
	case !prompts && !s.tests && s.writer.isSet():
		return errors.New("--writer needs --method prompt, or --tests")
	}
	return s.writer.check()
}
