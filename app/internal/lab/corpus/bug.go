// Package corpus makes sets of bugs with known faulty lines: from files, from public releases, from the
// fixes in a repository's history, and by planting faults. It imports source, patch, project, vcs, cache and plugins.
package corpus

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	if spec := strings.TrimSpace(
		source.Decode([]byte(b.Spec)),
	); !strings.Contains(
		source.Decode([]byte(b.Buggy)),
		spec,
	) {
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
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if isCompressed(path) {
		decoder, err := zstd.NewReader(file)
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		text = decoder
	}
	bugs, err := parseSet(text, check)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return bugs, nil
}

func parseSet(text io.Reader, check func(Bug) error) (bugs []Bug, err error) {
	lines := bufio.NewScanner(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	size := 0
	lines.Buffer(nil, recordLimit)
	for number := 1; lines.Scan(); number++ {
		size += len(lines.Bytes()) + 1
		if size > setLimit {
			return nil, fmt.Errorf("it holds over %d GiB", setLimit>>30)
		}
		if source.IsBlank(lines.Text()) {
			continue
		}
		bug, err := parseBug(lines.Bytes(), check)
		if err != nil {
			return nil, cmp.Or(lines.Err(), fmt.Errorf("line %d: %w", number, err))
		}
		bug.ID = cmp.Or(bug.ID, fmt.Sprint("line ", number))
		bugs = append(bugs, bug)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("a record is over %d MiB", recordLimit>>20)
	}
	return bugs, lines.Err()
}

func parseBug(record []byte, check func(Bug) error) (bug Bug, err error) {
	if err := json.Unmarshal(record, &bug); err != nil {
		return bug, fmt.Errorf("want one JSON object a line: %w", err)
	}
	bug.Language = strings.ToLower(bug.Language)
	bug.Unit = cmp.Or(strings.ToLower(bug.Unit), "function")
	lines := source.New("", []byte(bug.Buggy)).LineCount()
	switch err := check(bug); {
	case bug.Version > Version:
		return bug, fmt.Errorf("its version is %d, and this bugmap reads up to %d", bug.Version, Version)
	case err != nil:
		return bug, err
	case bug.Unit != "function" && bug.Unit != "file":
		return bug, fmt.Errorf(`its unit is %q, not "function" or "file"`, bug.Unit)
	case slices.ContainsFunc(bug.FaultyLines, func(line int) bool { return line < 1 || line > lines }):
		return bug, fmt.Errorf("its faulty lines %v are not all from 1 to %d", bug.FaultyLines, lines)
	}
	bug.FaultyLines = slices.Compact(slices.Sorted(slices.Values(bug.FaultyLines)))
	return bug, nil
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
