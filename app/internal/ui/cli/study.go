package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/study"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
)

// studyCommand holds the flags of study.
type studyCommand struct {
	*testFlags
	engine                   *core.EngineOptions
	writer                   *writerFlags
	design                   study.Design
	sample, seed             int
	log, page, family        string
	localizer, tests, format *string
}

func newStudy(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "study --log FILE [SET...]",
		Short: "Find out whether localization helps a writer to repair",
		Long: "Study gives a writer the same attempts at each bug of a set in three ways: blind, at the suspect\n" +
			"lines, and at as many random ones. Every attempt goes to the log, so the same command resumes\n" +
			"after a stop, and with another --writer adds to the study. With no set, it only reports on the log.",
		Example: "  bugmap study --log study.jsonl --trust --writer qwen2.5-coder:7b bugs.jsonl\n" +
			"  bugmap study --log probes.jsonl --localizer scan --widen 1 --trust --writer http://localhost:8080 " +
			"bugs.jsonl\n" +
			"  bugmap study --log study.jsonl --html report.html",
	}
	s := &studyCommand{testFlags: addTestFlags(command, console), engine: addEngineFlags(command, console, "auto")}
	flags := command.Flags()
	s.writer = addWriterFlags(command, "writes the repairs")
	flags.StringVar(&s.log, "log", "", "the `file` that holds every attempt")
	flags.StringVar(&s.page, "html", "", "the `file` to write the report to (default the log's name, with .html)")
	flags.Var(atLeastZero(&s.design.Attempts, 16), "attempts", "how many attempts each arm gets at a bug")
	s.localizer = addChoice(command, "localizer", "the signal that picks the suspect lines", study.Localizers()...)
	s.tests = addChoice(
		command,
		"tests",
		"which tests the localizer sees: all of a bug's, or its examples",
		"strong",
		"public",
	)
	flags.Var(atLeastZero(&s.design.Widen, 0), "widen", "how many lines to add on each side of the suspect ones")
	flags.Var(
		atLeastZero(&s.design.Candidates, 0),
		"candidates",
		"repair the writer's own failing program, from up to this many tries at each description",
	)
	flags.StringVar(
		&s.family,
		"family",
		"",
		"the `name` of the writer's family of models (default the first word of its name)",
	)
	addProbeFlag(command, s.engine)
	flags.Var(atLeastZero(&s.sample, 0), "sample", "take only this many records, drawn at random (default all)")
	flags.Var(atLeastZero(&s.seed, 1), "seed", "the random seed")
	s.format = addChoice(command, "format", "how to write the result", "text", "json")
	cobra.CheckErr(command.MarkFlagRequired("log"))
	for _, projectFlag := range []string{"junit", "lcov", "each", "formula"} {
		cobra.CheckErr(flags.MarkHidden(projectFlag))
	}
	command.RunE = s.run
	return command
}

func (s *studyCommand) run(command *cobra.Command, sets []string) error {
	s.page = cmp.Or(s.page, strings.TrimSuffix(s.log, filepath.Ext(s.log))+".html")
	_, err := s.request("", nil, nil)
	err = cmp.Or(err, s.writer.check())
	switch {
	case err != nil:
		return err
	case !strings.EqualFold(filepath.Ext(s.page), ".html") || strings.EqualFold(filepath.Ext(s.log), ".html"):
		return errors.New("the name of the report must end in .html, and the name of the log must not")
	case len(sets) > 0 != s.writer.isSet():
		return errors.New("to run a study, name both a bug set and a --writer; to report on a log, neither")
	case s.design.Attempts == 0 || max(s.design.Attempts, s.design.Candidates) > study.MostAttempts:
		return fmt.Errorf("--attempts must be from 1 to %[1]d, and --candidates at most %[1]d", study.MostAttempts)
	case len(sets) > 0:
		if err := checkWritable(s.page); err != nil {
			return err
		}
		if err := s.study(command.Context(), sets); err != nil {
			return err
		}
	}
	log, err := study.ReadLog(s.log)
	if err != nil {
		return err
	}
	result := log.Report()
	s.console.clear()
	if *s.format == "json" {
		err = report.WriteJSON(command.OutOrStdout(), result)
	} else {
		err = result.WriteText(command.OutOrStdout())
	}
	err = cmp.Or(err, replaceFile(s.page, result.WriteHTML))
	if err == nil {
		s.console.say("the report is in " + s.page)
	}
	return err
}

func (s *studyCommand) study(ctx context.Context, sets []string) error {
	read := corpus.ReadSet
	if s.design.Candidates > 0 {
		read = corpus.ReadTasks
	}
	bugs, err := readSets(sets, read)
	if err != nil {
		return err
	}
	request, err := s.request("", nil, nil)
	if err != nil {
		return err
	}
	c, err := openCore(s.console, core.Options{Engine: *s.engine})
	if err != nil {
		return err
	}
	defer c.Close()
	s.design.Seed = uint64(s.seed)
	s.design.Localizer = *s.localizer
	s.design.Public = *s.tests == "public"
	run := study.Study{
		Family:   s.family,
		Case:     c.SessionOptions(request),
		Say:      s.console.say,
		Progress: s.console.progress,
	}
	run.Sandbox, err = c.AuthorizeSets(ctx, request, s.trust)
	if err != nil {
		return err
	}
	if study.NeedsReader(s.design.Localizer) {
		run.Case.Engine, err = c.OpenEngine(ctx, nil)
		if err != nil {
			return err
		}
		method := score.Method(s.design.Localizer)
		if !method.Signal().IsGivenWith(run.Case.Engine.Probe()) {
			return fmt.Errorf("--localizer %s needs a probe that has it", s.design.Localizer)
		}
		s.design.Reader = fmt.Sprintf(
			"%s, probe %.12s",
			run.Case.Engine.ModelName(),
			cmp.Or(run.Case.Engine.ProbeHash(), "none"),
		)
	}
	var closeWriter func()
	run.Writer, closeWriter, err = s.writer.open(ctx, c)
	if err != nil {
		return err
	}
	defer closeWriter()
	run.Log, err = study.StartLog(s.log, s.design)
	if err != nil {
		return err
	}
	return run.Run(ctx, corpus.Sample(bugs, s.sample, s.design.Seed))
}
