// Command fitissues fits the rankings by a bug report and by a stack trace. docs/training.md has the steps.
package main

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/issues"
	"bugmap/app/internal/search"
	"bugmap/plugins"
)

const usage = `usage: fitissues [FLAGS] COMMAND [OWNER/NAME...]

  terms   write the terms that are common in the set's reports
  traces  write the weights that fit the stack traces in the set's reports, and print how they do
  run     search for each report of the set, and for the fixes of the named histories, unless the store has it
  fit     write the weights that fit the store, and print what each signal adds
`

// heldOut are the repositories of SWE-bench, and those that the other languages are measured on.
var heldOut = strings.Fields(`astropy/astropy django/django matplotlib/matplotlib mwaskom/seaborn pallets/flask
	psf/requests pydata/xarray pylint-dev/pylint pytest-dev/pytest scikit-learn/scikit-learn sphinx-doc/sphinx sympy/sympy
	gohugoio/hugo redisson/redisson vitejs/vite`)

type options struct {
	set, clones, store, source string
	fixes                      int
	samples                    bool
}

func main() {
	plugins.HandOver()
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.set, "set", "", "the `file` of reports")
	flag.StringVar(&o.clones, "clones", "", "a `folder` with OWNER/NAME for each repository")
	flag.StringVar(&o.store, "store", "", "the `folder` that keeps each search")
	flag.StringVar(&o.source, "source", "app/internal", "the `folder` of the packages that get the results")
	flag.IntVar(&o.fixes, "fixes", 20, "how many fixes to take from each history")
	flag.BoolVar(&o.samples, "samples", false, "make a report of a fix's subject and its test, and not of its message")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage, "\n")
		flag.PrintDefaults()
	}
	flag.Parse()
	var err error
	switch flag.Arg(0) {
	case "terms":
		err = o.writeTerms()
	case "traces":
		err = o.fitTraces(context.Background())
	case "run":
		err = o.run(context.Background(), flag.Args()[1:])
	case "fit":
		err = o.fit()
	default:
		flag.Usage()
		os.Exit(2)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (o options) write(name string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.source, name), append(text, '\n'), 0o666)
}

func checkNotHeldOut(repository string) error {
	if slices.Contains(heldOut, strings.ToLower(repository)) {
		return fmt.Errorf("%s is for testing, and may not be fitted to", repository)
	}
	return nil
}

func (o options) readSet() ([]issues.Case, error) {
	cases, err := issues.ReadSet(o.set, o.clones)
	for _, c := range cases {
		if err := checkNotHeldOut(c.Repository); err != nil {
			return nil, err
		}
	}
	return cases, err
}

func (o options) writeTerms() error {
	cases, err := o.readSet()
	if err != nil {
		return err
	}
	reports := map[string][]string{}
	for _, c := range cases {
		reports[c.Repository] = append(reports[c.Repository], c.Report)
	}
	return o.write("search/common_terms.json", search.CommonTerms(reports))
}

func (o options) pathOf(id string) string { return filepath.Join(o.store, filepath.Base(id)+".gob") }

func (o options) run(ctx context.Context, histories []string) error {
	cases, err := o.readSet()
	if err != nil {
		return err
	}
	c, err := newCore()
	if err != nil {
		return err
	}
	defer c.Close()
	mine := issues.FromHistory
	if o.samples {
		mine = issues.WithSamples
	}
	for _, name := range histories {
		mined, err := mine(ctx, filepath.Join(o.clones, name), c.Plugins(), o.fixes)
		if err := errors.Join(checkNotHeldOut(name), err); err != nil {
			return err
		}
		cases = append(cases, mined...)
	}
	cases = slices.DeleteFunc(cases, func(c issues.Case) bool {
		_, err := os.Stat(o.pathOf(c.ID))
		return !errors.Is(err, fs.ErrNotExist)
	})
	failure := os.MkdirAll(o.store, 0o700)
	leftOut, err := issues.Run(ctx, c, cases, func(int, int) {}, func(trial *issues.Trial) {
		trial.Shorten()
		failure = errors.Join(failure, o.keep(trial))
	})
	logLeftOut(leftOut)
	return errors.Join(err, failure)
}

func newCore() (*core.Core, error) {
	return core.New(core.Options{Notice: func(message string) { log.Print(message) }})
}

func logLeftOut(leftOut []issues.LeftOut) {
	for _, left := range leftOut {
		log.Printf("%s is left out: %s", left.ID, left.Reason)
	}
}

func (o options) fitTraces(ctx context.Context) error {
	cases, err := o.readSet()
	if err != nil {
		return err
	}
	c, err := newCore()
	if err != nil {
		return err
	}
	defer c.Close()
	trials, leftOut, err := issues.RunTraces(ctx, c, cases)
	if err != nil {
		return err
	}
	logLeftOut(leftOut)
	weights, err := issues.FitTraces(trials, os.Stdout)
	if err != nil {
		return err
	}
	return o.write("score/weights/trace.json", weights)
}

func (o options) keep(trial *issues.Trial) error {
	file, err := os.Create(o.pathOf(trial.ID))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(trial), file.Close())
}

func load(path string) (*issues.Trial, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	trial := &issues.Trial{}
	return trial, gob.NewDecoder(file).Decode(trial)
}

func (o options) fit() error {
	paths, err := filepath.Glob(o.pathOf("*"))
	if err != nil {
		return err
	}
	var trials []*issues.Trial
	for _, path := range paths {
		trial, err := load(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		trials = append(trials, trial)
	}
	fitted, err := issues.Fit(trials, os.Stdout)
	if err != nil {
		return err
	}
	return errors.Join(
		o.write("score/weights/issue.json", fitted.Functions),
		o.write("score/weights/issue_lines.json", fitted.Lines),
		o.write("score/weights/issue_confidence.json", fitted.Confidence),
	)
}
