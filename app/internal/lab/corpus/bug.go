// Package corpus makes sets of bugs with known faulty lines: from files, from public releases, from the
// fixes in a repository's history, and by planting faults. It imports source, patch, project, vcs, cache and plugins.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// Version is that of the bug set format, which docs/formats.md describes.
const Version = 1

// The limits of a set. The largest published file-level records are under 1 MiB.
const (
	recordLimit = 16 << 20
	setLimit    = 2 << 30
)

// Bug is one record of a set.
type Bug struct {
	Version  int    `json:"version"`
	ID       string `json:"id"`
	Language string `json:"language"`
	// Project, or Group where there is one, is what training splits by.
	Project string `json:"project,omitempty"`
	Group   string `json:"group,omitempty"`
	// Unit is "function" or "file".
	Unit  string `json:"unit"`
	Buggy string `json:"buggy"`
	Fixed string `json:"fixed,omitempty"`
	// Bystander is other code of the same file, which the fix left alone.
	Bystander string `json:"bystander,omitempty"`
	// FaultyLines are the lines of Buggy, from 1, that the fix changes, or puts new lines before.
	FaultyLines []int `json:"faulty_lines"`
	// Omission means that the fix only inserts lines.
	Omission bool `json:"omission"`
	// Tested means that a test shows the fault: the fix came with one, or a judge ran one.
	Tested bool `json:"tested,omitempty"`
	// Tests, if any, are for the program that Prefix, Buggy and Suffix make.
	Prefix string `json:"prefix,omitempty"`
	Suffix string `json:"suffix,omitempty"`
	Tests  string `json:"tests,omitempty"`
	// Spec describes the task, whose function is EntryPoint. ExampleTests are public: they come with the description.
	Spec         string `json:"spec,omitempty"`
	EntryPoint   string `json:"entry_point,omitempty"`
	ExampleTests string `json:"example_tests,omitempty"`
	// Synthetic means that the fault was planted.
	Synthetic bool `json:"synthetic,omitempty"`
}

// SpecBesideCode gives the spec, unless the code holds it as a docstring.
func (b Bug) SpecBesideCode() string {
	spec := strings.TrimSpace(source.Decode([]byte(b.Spec)))
	if !strings.Contains(source.Decode([]byte(b.Buggy)), spec) {
		return spec
	}
	return ""
}

// ReadSet reads JSON Lines, under zstd if the name ends in .zst.
func ReadSet(path string) ([]Bug, error) { return read(path, hasCode) }

func hasCode(bug Bug) error {
	if bug.Language == "" || source.Decode([]byte(bug.Buggy)) == "" {
		return errors.New(`it needs "language" and "buggy"`)
	}
	return nil
}

// ReadTasks reads a set whose records describe what to write, and need have no code.
func ReadTasks(path string) ([]Bug, error) {
	return read(path, func(task Bug) error {
		if task.Language == "" || task.Spec == "" || task.EntryPoint == "" || task.Tests == "" {
			return errors.New(`a task needs "language", "spec", "entry_point" and "tests"`)
		}
		return nil
	})
}

func read(path string, check func(Bug) error) ([]Bug, error) {
	return ReadRecords(path, acceptingBugs(check))
}

func acceptingBugs(check func(Bug) error) func(*Bug, int) error {
	return func(bug *Bug, line int) error {
		bug.ID = cmp.Or(bug.ID, fmt.Sprint("line ", line))
		return bug.normalise(check)
	}
}

func (b *Bug) normalise(check func(Bug) error) error {
	b.Language = strings.ToLower(b.Language)
	b.Unit = cmp.Or(strings.ToLower(b.Unit), "function")
	lines := source.New("", []byte(b.Buggy)).LineCount()
	switch err := check(*b); {
	case b.Version > Version:
		return fmt.Errorf("its version is %d, and this bugmap reads up to %d", b.Version, Version)
	case err != nil:
		return err
	case b.Unit != "function" && b.Unit != "file":
		return fmt.Errorf(`its unit is %q, not "function" or "file"`, b.Unit)
	case slices.ContainsFunc(b.FaultyLines, func(line int) bool { return line < 1 || line > lines }):
		return fmt.Errorf("its faulty lines %v are not all from 1 to %d", b.FaultyLines, lines)
	}
	b.FaultyLines = slices.Compact(slices.Sorted(slices.Values(b.FaultyLines)))
	return nil
}

// Sample draws count bugs, or with 0 takes all. A larger sample of one seed holds the smaller ones.
func Sample(bugs []Bug, count int, seed uint64) []Bug {
	if count == 0 || count >= len(bugs) {
		return bugs
	}
	sample := make([]Bug, count)
	for i, index := range rand.New(rand.NewPCG(seed, 0)).Perm(len(bugs))[:count] {
		sample[i] = bugs[index]
	}
	return sample
}

// FileName names a text of a language as a file of it, so that a scan picks the right plugin.
func FileName(language string, host *plugins.Host) string {
	name := "text"
	for _, plugin := range host.Plugins() {
		// A plugin named after the language comes before one that only reads a dialect of it.
		if m := plugin.Manifest(); m.Language == language && len(m.Files) > 0 &&
			(name == "text" || m.Name == language) {
			name = strings.ReplaceAll(m.Files[0], "*", "text")
		}
	}
	return name
}
