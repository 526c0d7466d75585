package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// bug is a fault on one line of a project. If Old is set, it is planted by putting New in place of the first Old there.
type bug struct {
	Language, Project, File string
	Line                    int
	Old, New                string
	// Command runs the tests. Without one, bugmap detects them.
	Command []string
}

func (b bug) name() string { return fmt.Sprintf("%s %s/%s:%d", b.Language, b.Project, b.File, b.Line) }

func readBugs(file string) ([]bug, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var list struct {
		Version int
		Bugs    []bug
	}
	if err := json.Unmarshal(content, &list); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if list.Version != 1 {
		return nil, fmt.Errorf("%s has version %d, and only 1 is known", file, list.Version)
	}
	return list.Bugs, nil
}

// layOut makes folder a copy of the project with the bug in it, and with ending added to the bug's file.
func (b bug) layOut(folder, ending string) error {
	source := b.Project
	if !strings.HasPrefix(source, "examples/") {
		source = filepath.Join(*projects, source)
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.CopyFS(folder, os.DirFS(source)); err != nil {
		return fmt.Errorf("copying %s: %w", source, err)
	}
	file := filepath.Join(folder, b.File)
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	lines := strings.SplitAfter(string(content), "\n")
	if b.Line < 1 || b.Line > len(lines) || !strings.Contains(lines[b.Line-1], b.Old) {
		return fmt.Errorf("%s has no %q: is the project at the listed version?", b.name(), b.Old)
	}
	lines[b.Line-1] = strings.Replace(lines[b.Line-1], b.Old, b.New, 1)
	return os.WriteFile(file, []byte(strings.Join(lines, "")+ending), 0o600)
}
