package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/teach/lesson"
)

// exportCommand holds the flags of lesson export.
type exportCommand struct {
	*testFlags
	engine                       *core.EngineOptions
	output, notes, title, answer string
	noTests                      bool
}

func newLesson(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "export -o FILE [PATH...] [-- COMMAND]",
		Short: "Write the lessons as one HTML file that works offline",
		Long: "Export writes the app's lessons as a page to hand out, and needs no model for that. With a path, the\n" +
			"lessons are on your own project instead: it is read, and its tests are run, traced and fixed, on a\n" +
			"copy. The page then holds some of its source.",
		Example: "  bugmap lesson export -o lessons.html\n" +
			"  bugmap lesson export -o week3.html --notes week3.md --answer cart.py:42 .",
	}
	x := &exportCommand{testFlags: addTestFlags(command, console), engine: addEngineFlags(command, console, "auto")}
	flags := command.Flags()
	flags.StringVarP(&x.output, "output", "o", "", "the `file` to write, whose name ends in .html")
	flags.StringVar(&x.notes, "notes", "", "a `file` of Markdown, to come before the lessons")
	flags.StringVar(&x.title, "title", "", "the page's `title`")
	flags.StringVar(
		&x.answer,
		"answer",
		"",
		"your project's faulty line, as `FILE:LINE`; without it, no guess is called right or wrong",
	)
	flags.BoolVar(&x.noTests, "no-tests", false, "run nothing of your project, and teach from the model alone")
	flags.StringVar(&x.engine.Probe, "probe", "", "a `file` from bugmap train (default the shipped one)")
	cobra.CheckErr(command.MarkFlagRequired("output"))
	command.RunE = x.run

	group := &cobra.Command{Use: "lesson", Short: "Hand out lessons on fault localization"}
	group.AddCommand(command)
	return asGroup(group)
}

func (x *exportCommand) run(command *cobra.Command, args []string) error {
	paths, testCommand, err := splitAtDash(command, args)
	switch {
	case err != nil:
		return err
	case report.FormatOf(x.output) != "html":
		return fmt.Errorf("a browser would not open %s as a page: end its name in .html", x.output)
	case len(args) == 0 && (x.answer != "" || x.noTests):
		return errors.New("--answer and --no-tests are for your own project: name its folder too")
	}
	course, err := lesson.Stored()
	err = cmp.Or(err, checkWritable(x.output))
	if err != nil {
		return err
	}
	if x.notes != "" {
		course.Notes, err = lesson.ReadNotes(x.notes)
		if err != nil {
			return err
		}
	}
	course.Title = cmp.Or(report.Plain(x.title), course.Title)
	if len(args) > 0 {
		if err := x.record(command.Context(), course, paths, testCommand); err != nil {
			return err
		}
	}
	if err := replaceFile(x.output, course.WriteHTML); err != nil {
		return err
	}
	x.console.say(fmt.Sprintf("wrote %s, which needs only a browser", x.output))
	return nil
}

// record puts the lecturer's project in place of the examples.
func (x *exportCommand) record(ctx context.Context, course *lesson.Course, paths, command []string) (err error) {
	c, err := openCore(x.console, core.Options{Engine: *x.engine})
	if err != nil {
		return err
	}
	defer c.Close()
	plan, err := x.plan(ctx, c, ".", paths, command)
	if err != nil {
		return err
	}
	defer plan.Close()
	target := plan.Target
	subject := lesson.Subject{Name: filepath.Base(filepath.Join(target.Root, target.Folder)), Target: target}
	if x.answer != "" {
		subject.Path, subject.Answer, err = findAnswer(x.answer, target)
		if err != nil {
			return err
		}
	}
	if !x.noTests && plan.HasTests() {
		authorization, err := x.authorize(ctx, plan)
		if err == nil {
			subject.Harness, err = x.openHarness(ctx, plan, authorization)
		}
		if err != nil {
			return err
		}
	}
	if subject.Harness != nil {
		defer func() { err = errors.Join(err, subject.Harness.Close()) }()
	}
	options := plan.SessionOptions()
	options.Progress = x.console.progress
	options.Engine, err = c.OpenEngine(ctx, nil)
	if err != nil {
		return err
	}
	reader, err := lesson.NewReader(ctx, options.Engine, options.Scan)
	if err != nil {
		return err
	}
	recorded, err := lesson.Record(ctx, reader, subject, options)
	if err != nil {
		return err
	}
	for _, remark := range recorded.Remarks {
		x.console.notice(remark)
	}
	course.Cases = []lesson.Case{*recorded}
	course.Reader = report.Plain(options.Engine.ModelName())
	return nil
}

// findAnswer takes a path from the current folder, or from the one that was named.
func findAnswer(typed string, target core.Target) (path string, answer *lesson.Answer, err error) {
	colon := strings.LastIndexByte(typed, ':')
	line, err := strconv.Atoi(typed[colon+1:])
	if err != nil || colon < 1 || line < 1 {
		return "", nil, fmt.Errorf("--answer %s is not FILE:LINE", typed)
	}
	for _, name := range []string{typed[:colon], filepath.Join(target.Root, target.Folder, typed[:colon])} {
		named, missing := os.Stat(name)
		if i := slices.IndexFunc(target.Files, func(file string) bool {
			if missing != nil || !strings.EqualFold(filepath.Base(file), named.Name()) {
				return false
			}
			info, err := os.Stat(filepath.Join(target.Root, file))
			return err == nil && os.SameFile(info, named)
		}); i >= 0 {
			return target.Files[i], &lesson.Answer{Line: line}, nil
		}
	}
	return "", nil, fmt.Errorf("--answer: %s is not a file of %s", typed[:colon], target.Root)
}
