package ctest

import (
	"path"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

var compiledEndings = strings.Fields(".c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .inc .inl .ipp .tpp .cmake")

// forget marks the build as out of date.
func (r *Runner) forget(machine sdk.Machine, changed []string) error {
	if len(changed) == 0 {
		return nil
	}
	clear(r.built)
	r.broken = ""
	// Quick edits push a file's time into the future, and it would be compiled in every build until then.
	touch := []string{r.cmake, "-E", "touch_nocreate"}
	for _, file := range changed {
		compiled := slices.Contains(compiledEndings, path.Ext(file))
		if compiled || path.Base(file) == "CMakeLists.txt" {
			touch = append(touch, path.Join(r.setup.Root, file))
		}
		if !compiled || path.Ext(file) == ".cmake" {
			r.tests = nil
			r.defaults = nil
		}
	}
	if len(touch) == 3 {
		return nil
	}
	_, err := machine.Run(sdk.Command{Args: touch})
	return err
}

// build brings up to date what these tests need, or everything if there are none, or else sets r.broken.
func (r *Runner) build(machine sdk.Machine, names []string) error {
	if r.broken != "" || r.built["all"] && r.tests != nil {
		return nil
	}
	goals := r.goalsFor(machine, names)
	if goals = slices.DeleteFunc(goals, func(goal string) bool { return r.built[goal] }); len(goals) == 0 {
		return nil
	}
	args := []string{r.cmake, "--build", r.scratch("build"), "--parallel", "4"}
	if r.hasNinja {
		args = slices.Concat(args[:3], []string{"--"}, goals)
	}
	ending, err := machine.Run(sdk.Command{Args: args, Env: r.discardCounters(), Seconds: 3600})
	if err != nil {
		return err
	}
	if ending.Code != 0 {
		r.broken = "the build failed:\n" + string(ending.Stdout) + string(ending.Stderr)
		return nil
	}
	if r.tests == nil || len(names) == 0 {
		if r.tests, err = r.show(machine, "", nil); err != nil {
			return err
		}
	}
	for _, goal := range goals {
		r.built[goal] = true
	}
	return nil
}

// goalsFor leaves out the programs of other tests, whose linking would take most of an edit's time. All else is
// built, since a test may run or load anything.
func (r *Runner) goalsFor(machine sdk.Machine, names []string) []string {
	everything := []string{"all"}
	if !r.hasNinja || len(names) == 0 || r.tests == nil {
		return everything
	}
	var mentioned strings.Builder
	others := map[string]bool{}
	for _, t := range r.tests {
		if slices.Contains(names, t.Name) {
			if t.property("FIXTURES_REQUIRED") != "" {
				return everything
			}
			mentioned.WriteString(
				strings.Join(t.Command, " ") + t.property("ENVIRONMENT") + t.property("REQUIRED_FILES"),
			)
		} else if len(t.Command) > 0 {
			others[strings.TrimPrefix(t.Command[0], r.scratch("build")+"/")] = true
		}
	}
	if r.defaults == nil {
		manifest, _ := machine.Read(r.scratch("build/build.ninja")) // without it, everything is built
		r.defaults = defaultGoals(string(manifest))
	}
	goals := slices.DeleteFunc(slices.Clone(r.defaults), func(goal string) bool {
		return others[goal] && strings.Contains(strings.ToLower(goal), "test") &&
			!strings.Contains(mentioned.String(), path.Base(goal))
	})
	if len(goals) == len(r.defaults) || len(goals) == 0 {
		return everything
	}
	return goals
}

// defaultGoals gives what "all" stands for in a build.ninja, or nothing if a name in it is escaped.
func defaultGoals(manifest string) []string {
	groups := map[string]string{}
	for line := range strings.Lines(manifest) {
		if name, members, found := strings.Cut(line, "all: phony"); found && strings.HasPrefix(name, "build ") {
			groups[name[len("build "):]+"all"] = members
		}
	}
	goals := []string{}
	for queue := []string{"all"}; len(queue) > 0; queue = queue[1:] {
		members, isGroup := groups[queue[0]]
		if strings.ContainsAny(members, "$|") {
			return []string{}
		}
		if queue = append(queue, strings.Fields(members)...); !isGroup {
			goals = append(goals, queue[0])
		}
	}
	return goals
}

// discardCounters keeps programs from adding to the counters in the build.
func (r *Runner) discardCounters() []string {
	return []string{"GCOV_PREFIX=" + r.scratch("discarded"), "GCOV_ERROR_FILE=/dev/null"}
}
