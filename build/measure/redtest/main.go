// Command redtest times `bugmap fix` from a red test to a passing patch, in two builds of bugmap, and says whether
// they find the same patches. The two take turns, so that a noisy machine slows both alike.
//
//	go run ./build/measure/redtest -before OLD -after NEW -projects FOLDER build/measure/redtest/bugs.json
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

var (
	before   = flag.String("before", "", "the bugmap program to compare with")
	after    = flag.String("after", "./bugmap", "the bugmap program to time")
	projects = flag.String("projects", ".", "the folder with the list's projects, other than the examples")
	work     = flag.String("work", "", "a folder for the copies and the cache, which is kept (default a temporary one)")
	only     = flag.String("only", "", "a regular expression for the bugs' names")
	turns    = flag.Int("turns", 3, "how often each program mends each bug")
	resumed  = flag.Bool("after-scan", false, "run `scan --tests`, untimed, before each fix of the -after program")
	firstUse = flag.Bool("first-use", false, "start each run without bugmap's cache of the project's builds")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 1 || *before == "" || *turns < 1 {
		log.Fatal("give -before, at least one turn, and one list of bugs")
	}
	if err := measure(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func measure(list string) error {
	bugs, err := readBugs(list)
	if err != nil {
		return err
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	bugs = slices.DeleteFunc(bugs, func(b bug) bool { return !wanted.MatchString(b.name()) })
	if len(bugs) == 0 {
		return fmt.Errorf("%s has no bug that matches %q", list, *only)
	}
	if *work == "" {
		if *work, err = os.MkdirTemp("", "redtest"); err != nil {
			return err
		}
		defer os.RemoveAll(*work)
	}
	for _, name := range []*string{before, after, work} {
		if *name, err = filepath.Abs(*name); err != nil {
			return err
		}
	}
	bench, programs := &bench{folder: *work}, [2]string{*before, *after}
	if err := bench.warmUp(bugs, [2]string{*after, *before}); err != nil {
		return err
	}
	fmt.Println(heading)
	var rows []row
	for i, b := range bugs {
		var runs [2][]run
		for turn := range *turns {
			for _, side := range []int{(i + turn) % 2, (i + turn + 1) % 2} {
				r, err := bench.fix(programs[side], b, *resumed && side == 1)
				if err != nil {
					return err
				}
				runs[side] = append(runs[side], r)
			}
		}
		rows = append(rows, compare(b, runs[0], runs[1]))
		fmt.Println(rows[i])
	}
	fmt.Print(summarise(rows))
	return nil
}
