// Command redbench runs the benchmark of real red tests, and fits the ranking to it. docs/training.md has the steps.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/redtests"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins"
)

const usage = `usage: redbench [FLAGS] COMMAND NAME...

A NAME is a repository of the list, a language or a part.

  mine      print the commits that may be bugs, before each clone's HEAD
  run       run the bugs that the store lacks
  report    rank the stored bugs again, and print their figures
  briefs    print how often the brief of a stored bug has a faulty line
  repairs   print the patches of stored bugs that were run with -repair, and their figures
  hunks     run stored bugs again, each as one of ten uncommitted hunks
  fit       write the weights that fit the stored bugs into the -weights folder, and print what each signal adds
  calibrate write the confidence that fits the stored bugs on which edits ran, into the same folder
  chances   write the chance of a patch that fits the stored patches, into the same folder
`

type options struct {
	list, clones, store, prepare, weights, right string
	only                                         []string
	most, threads                                int
	quick, repair, slips                         bool
	request                                      core.TestRequest
}

func main() {
	plugins.HandOver()
	sandbox.HandOver()
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.list, "list", "build/measure/red-tests.json", "the `file` that names the bugs")
	flag.StringVar(
		&o.clones,
		"clones",
		"",
		"a `folder` with OWNER/NAME for each project; a run discards changes in them",
	)
	flag.StringVar(&o.store, "store", "", "the `folder` that keeps each bug's facts")
	flag.StringVar(&o.prepare, "prepare", "", "a shell `command` to run in each checkout before its tests")
	flag.StringVar(&o.weights, "weights", "app/internal/score/weights", "the `folder` for fitted weights")
	flag.StringVar(&o.right, "right", "build/measure/right-patches.txt", "the `file` that names the right patches")
	flag.Func(
		"only",
		"fit only the weight of this `name`, and keep the others; may be repeated",
		func(name string) error {
			o.only = append(o.only, name)
			return nil
		},
	)
	flag.IntVar(&o.most, "most", 1000, "take only so many bugs of each project")
	flag.BoolVar(&o.quick, "quick", false, "run neither the model nor edits")
	flag.BoolVar(&o.repair, "repair", false, "check the edits that pass, as fix does")
	flag.BoolVar(&o.slips, "slips", false, "take a slip that is planted near each fix as the bug")
	flag.IntVar(&o.threads, "threads", 0, "the model's threads")
	flag.DurationVar(&o.request.Budget, "budget", core.DefaultBudget, "as for scan")
	flag.DurationVar(&o.request.TestTimeout, "test-timeout", core.DefaultTestTimeout, "as for scan")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage, "\n")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() < 2 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := o.do(ctx, flag.Arg(0), flag.Args()[1:])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (o options) do(ctx context.Context, command string, names []string) error {
	list, err := redtests.ReadList(o.list)
	if err != nil {
		return err
	}
	projects := list.Select(names)
	if len(projects) == 0 {
		return fmt.Errorf("%s has no project, language or part among %q", o.list, names)
	}
	if o.clones == "" && slices.Contains([]string{"mine", "run", "hunks"}, command) {
		return errors.New("name the folder of -clones")
	}
	if o.store == "" && command != "mine" {
		return errors.New("name the folder of the -store")
	}
	if o.slips && !slices.Contains([]string{"run", "report", "repairs"}, command) {
		return fmt.Errorf("%s takes no -slips", command)
	}
	if o.slips {
		o.store = string(redtests.Store(o.store).Slips())
	}
	switch command {
	case "mine":
		return o.mine(ctx, projects)
	case "run":
		return o.withRunner(func(runner *redtests.Runner) error { return o.run(ctx, runner, projects) })
	case "hunks":
		return o.withRunner(func(runner *redtests.Runner) error { return o.hunks(ctx, runner, projects) })
	case "report":
		return redtests.WriteReport(os.Stdout, redtests.Store(o.store), projects)
	case "briefs":
		return o.briefs(ctx, projects)
	case "repairs":
		return o.repairs(projects)
	case "fit":
		return o.fit(projects)
	case "calibrate":
		return o.calibrate(projects)
	case "chances":
		return o.chances(projects)
	}
	return fmt.Errorf("there is no command %q", command)
}

func (o options) openCore() (*core.Core, error) {
	return core.New(core.Options{
		Engine: core.EngineOptions{Threads: o.threads},
		Notice: func(message string) { log.Print(message) },
	})
}

func (o options) mine(ctx context.Context, projects []redtests.Project) error {
	c, err := o.openCore()
	if err != nil {
		return err
	}
	defer c.Close()
	for _, project := range projects {
		commits, err := redtests.Mine(ctx, filepath.Join(o.clones, project.Repository), c.Plugins(), o.most)
		if err != nil {
			return err
		}
		for _, commit := range commits {
			fmt.Println(project.Repository, commit)
		}
	}
	return nil
}

func (o options) briefs(ctx context.Context, projects []redtests.Project) error {
	c, err := o.openCore()
	if err != nil {
		return err
	}
	defer c.Close()
	eng, err := c.OpenEngine(ctx, nil)
	if err != nil {
		return err
	}
	countTokens := func(text string) int { return len(eng.Model().Tokenize(text)) }
	return redtests.WriteBriefs(os.Stdout, redtests.Store(o.store), projects, countTokens)
}

func (o options) repairs(projects []redtests.Project) error {
	right, err := redtests.ReadRightPatches(o.right)
	if err != nil {
		return err
	}
	return redtests.WriteRepairs(os.Stdout, redtests.Store(o.store), projects, right)
}

func (o options) withRunner(work func(*redtests.Runner) error) error {
	c, err := o.openCore()
	if err != nil {
		return err
	}
	defer c.Close()
	return work(&redtests.Runner{
		Core:    c,
		Request: o.request,
		Clones:  o.clones,
		Prepare: o.prepare,
		Quick:   o.quick,
		Repair:  o.repair,
		Slips:   o.slips,
		Store:   redtests.Store(o.store),
	})
}

func (o options) run(ctx context.Context, runner *redtests.Runner, projects []redtests.Project) error {
	for _, project := range projects {
		counted := 0
		for _, commit := range project.Fixes {
			if counted == o.most {
				break
			}
			bug, err := runner.Run(ctx, project.Repository, commit)
			if err != nil {
				return err
			}
			if bug.LeftOut != "" {
				log.Printf("%s is left out: %.300s", bug.ID(), bug.LeftOut)
				continue
			}
			counted++
			log.Printf("%s: %d failing and %d passing tests, %d suspects, %.1f s",
				bug.ID(), len(bug.Facts.Failing), len(bug.Facts.Passing), len(bug.Facts.Suspects), bug.Seconds)
		}
	}
	return nil
}

func (o options) hunks(ctx context.Context, runner *redtests.Runner, projects []redtests.Project) error {
	all, first := 0, 0
	for _, project := range projects {
		counted := 0
		for _, commit := range project.Fixes {
			bug, err := runner.Store.Load(project.Repository, commit)
			if err != nil {
				return err
			}
			if bug == nil || bug.LeftOut != "" || counted == o.most {
				continue
			}
			isFirst, err := runner.RunAsRegression(ctx, bug)
			if errors.Is(err, redtests.ErrNoRegression) {
				continue
			} else if err != nil {
				return err
			}
			log.Printf("%s: the guilty hunk is first: %v", bug.ID(), isFirst)
			counted++
			all++
			if isFirst {
				first++
			}
		}
	}
	fmt.Printf("The guilty hunk is first in %d of %d.\n", first, all)
	return nil
}
