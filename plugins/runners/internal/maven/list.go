package maven

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// List implements [sdk.Runner].
func (r *Runner) List(machine sdk.Machine) (tests []sdk.Test, err error) {
	if r.unbuilt {
		return nil, errors.New("the project does not build:\n" + r.broken)
	}
	for _, m := range r.modules {
		ids, err := r.everything(machine, m)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			tests = append(tests, m.test(id))
		}
	}
	return tests, nil
}

func (m *module) test(id string) sdk.Test {
	class, _, _ := strings.Cut(id, "#")
	return sdk.Test{ID: m.prefix + id, File: strings.ReplaceAll(outermost(class), ".", "/") + ".java"}
}

// everything gives what the pom selects, and what the user's command selects besides.
func (r *Runner) everything(machine sdk.Machine, m *module) ([]string, error) {
	ids, err := r.discover(machine, m, invocation{})
	if err != nil || r.asked.tests+r.asked.groups+r.asked.excludedGroups == "" {
		return ids, err
	}
	asked, err := r.discover(machine, m, r.asked)
	return distinct(append(ids, asked...)), err
}

// discover gives the IDs that Surefire would run in a module.
func (r *Runner) discover(machine sdk.Machine, m *module, asked invocation) (ids []string, err error) {
	includes, excludes := m.surefire.list("includes"), m.surefire.list("excludes")
	if includes == nil {
		includes = defaultIncludes
	}
	if excludes == nil {
		excludes = []string{"**/*$*"}
	}
	if asked.tests != "" {
		includes = []string{asked.tests}
		excludes = nil
	}
	wanted, err := parsePatterns(includes, excludes)
	if err != nil {
		return nil, fmt.Errorf("a pattern for tests: %w", err)
	}
	files, err := machine.Glob(paths.EscapeIn(r.setup, m.testClasses) + "/**/*.class")
	if err != nil {
		return nil, err
	}
	request := []string{
		"list",
		cmp.Or(asked.groups, m.surefire.first("groups")),
		cmp.Or(asked.excludedGroups, m.surefire.first("excludedGroups")),
	}
	for _, file := range files {
		if class := strings.TrimSuffix(
			file[len(m.testClasses)+1:],
			".class",
		); wanted.match(class, "") &&
			!strings.HasSuffix(class, "-info") {
			request = append(request, strings.ReplaceAll(class, "/", "."))
		}
	}
	if err := r.ask(machine, m, request); err != nil {
		return nil, err
	}
	for {
		answer, err := m.server.receive(600)
		switch {
		case err != nil || answer.Event == "done":
			return distinct(ids), err
		case answer.Event != "test":
			ending, _ := stop(&m.server)
			return nil, fmt.Errorf(
				"the JVM ended while it listed the tests of %s: %s%s",
				m.artifact,
				answer.Output,
				ending.Stderr,
			)
		}
		// A nested class, or one in a suite, runs for the sake of the class that matched.
		class, method, _ := strings.Cut(strings.ReplaceAll(answer.ID, ".", "/"), "#")
		if !wanted.namesMethods() || wanted.match(class, method) || wanted.match(outermost(class), method) {
			ids = append(ids, answer.ID)
		}
	}
}

func outermost(class string) string {
	outer, _, _ := strings.Cut(class, "$")
	return outer
}

func distinct(ids []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(ids, func(id string) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}
