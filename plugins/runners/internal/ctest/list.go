package ctest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"bugmap/plugins/sdk"
)

// test is as ctest --show-only=json-v1 has it.
type test struct {
	Name       string
	Command    []string
	Properties []struct {
		Name  string
		Value json.RawMessage
	}
}

// property gives its JSON.
func (t test) property(name string) string {
	for _, property := range t.Properties {
		if property.Name == name {
			return string(property.Value)
		}
	}
	return ""
}

// List implements [sdk.Runner].
func (r *Runner) List(machine sdk.Machine) (tests []sdk.Test, err error) {
	if err := r.build(machine, nil); err != nil {
		return nil, err
	}
	if r.tests == nil {
		return nil, errors.New(r.broken)
	}
	for _, name := range namesOf(r.tests) {
		tests = append(tests, sdk.Test{ID: name})
	}
	return tests, nil
}

func (r *Runner) show(machine sdk.Machine, subfolder string, selection []string) ([]test, error) {
	ending, err := machine.Run(
		sdk.Command{
			Args:   r.ctestCommand(append(slices.Clone(selection), "--show-only=json-v1")...),
			Folder: r.scratch("build" + subfolder),
			Env:    r.discardCounters(),
		},
	)
	if err != nil {
		return nil, err
	}
	shown := struct{ Tests []test }{Tests: []test{}}
	if err := json.Unmarshal(ending.Stdout, &shown); err != nil {
		return nil, fmt.Errorf("ctest did not list its tests: %s%s", ending.Stdout, ending.Stderr)
	}
	return shown.Tests, nil
}

func (r *Runner) ctestCommand(args ...string) []string {
	if r.asked.config != "" {
		args = append(args, "-C", r.asked.config)
	}
	return slices.Concat([]string{r.ctest}, r.asked.fixtures, args)
}

// namesOf gives each name once. Tests of different folders may share one, and then run as one.
func namesOf(tests []test) (names []string) {
	seen := map[string]bool{}
	for _, t := range tests {
		if !seen[t.Name] {
			seen[t.Name], names = true, append(names, t.Name)
		}
	}
	return names
}
