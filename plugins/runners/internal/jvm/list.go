package jvm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// List implements [sdk.Runner].
func (r *runner) List(machine sdk.Machine) (tests []sdk.Test, err error) {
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

// everything gives what the build selects, and what the user's command selects besides.
func (r *runner) everything(machine sdk.Machine, m *module) ([]string, error) {
	ids, err := r.discover(machine, m, m.usual)
	if err != nil || !m.isNarrowed || m.asked == nil {
		return ids, err
	}
	asked, err := r.discover(machine, m, m.asked)
	return distinct(append(ids, asked...)), err
}

// testClassesOf gives their names, with slashes.
func (r *runner) testClassesOf(machine sdk.Machine, m *module) (classes []string, err error) {
	for _, folder := range m.testClasses {
		files, err := machine.Glob(paths.EscapeIn(r.setup, folder) + "/**/*.class")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			classes = append(classes, strings.TrimSuffix(file[len(folder)+1:], ".class"))
		}
	}
	return classes, nil
}

// discover gives the IDs that the tool would run in a module.
func (r *runner) discover(machine sdk.Machine, m *module, wanted *selection) (ids []string, err error) {
	classes, err := r.testClassesOf(machine, m)
	if err != nil {
		return nil, err
	}
	request := []string{"list", wanted.groups, wanted.excludedGroups}
	for _, class := range classes {
		if wanted.matches(class, "") && !strings.HasSuffix(class, "-info") {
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
		class, method, _ := strings.Cut(strings.ReplaceAll(answer.ID, ".", "/"), "#")
		if method == "" || wanted.matches(class, method) {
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
