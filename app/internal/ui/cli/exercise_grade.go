package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/teach/exercise"
)

// gradeCommand holds the flags of exercise grade.
type gradeCommand struct {
	*testFlags
	project, output string
}

func newExerciseGrade(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "grade CLASS SUBMISSIONS",
		Short: "Check the lines that students named and their patches, and write a CSV",
		Long: "Grade takes the folder that make wrote, and one with a folder or a zip named after each student.\n" +
			"It runs each patch against all the project's tests, hidden ones too, in a sandbox of its own.",
		Example: "  bugmap exercise grade ../class ../handed-in -o marks.csv",
		Args:    cobra.ExactArgs(2),
	}
	g := &gradeCommand{testFlags: addRunFlags(command, console)}
	command.Flags().
		StringVar(&g.project, "project", "", "the `folder` that the exercises were made from, if it has moved")
	command.Flags().StringVarP(&g.output, "output", "o", "", "write the CSV to this `file` (default standard output)")
	command.RunE = g.run
	return command
}

func (g *gradeCommand) run(command *cobra.Command, args []string) error {
	if g.output != "" {
		if err := checkWritable(g.output); err != nil {
			return err
		}
	}
	marks, err := g.grade(command.Context(), args[0], args[1])
	if err != nil {
		return err
	}
	right, fixed := 0, 0
	for _, mark := range marks {
		if mark.Answer == exercise.RightLine {
			right++
		}
		if mark.Patch == exercise.Passes {
			fixed++
		}
	}
	g.console.say(fmt.Sprintf("of %d students, %d named the right line and %d fixed the bug", len(marks), right, fixed))
	if g.output == "" {
		return exercise.WriteMarks(command.OutOrStdout(), marks)
	}
	return replaceFile(g.output, func(out io.Writer) error { return exercise.WriteMarks(out, marks) })
}

func (g *gradeCommand) grade(ctx context.Context, class, submissions string) ([]exercise.Mark, error) {
	key, err := exercise.ReadKey(class)
	if err != nil {
		return nil, err
	}
	key.Project = cmp.Or(g.project, key.Project)
	request, err := g.request(key.Project, nil, key.Command)
	if err != nil {
		return nil, err
	}
	request.RunnerOptions = key.Options
	if _, err := os.Stat(key.Project); err != nil {
		return nil, fmt.Errorf(
			"grading needs the project, with its hidden tests, and --project says where it is now: %w",
			err,
		)
	}
	c, err := openCore(g.console, core.Options{})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	plan, err := c.Plan(ctx, request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	target := plan.Target
	for _, folder := range []string{class, submissions} {
		if target.Holds(folder) {
			return nil, fmt.Errorf(
				"%s is inside the project, where a student's code could read it: move it out of %s",
				folder,
				target.Root,
			)
		}
	}
	box, err := g.authorize(ctx, plan)
	if err != nil {
		return nil, err
	}
	if !box.AllowsEdits() {
		return nil, errors.New("nothing was graded: running students' code needs a sandbox, or --sandbox none")
	}
	grader := exercise.Grader{
		Key: key, Class: class, Submissions: submissions, Target: target, Plugins: c.Plugins(), Sandbox: box,
		TestTimeout: g.testTimeout, Notice: g.console.notice, Progress: g.console.progress,
	}
	return grader.Grade(ctx)
}
