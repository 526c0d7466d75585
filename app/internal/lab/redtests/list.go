// Package redtests is the benchmark of real red tests. A bug is the commit of a fix, with its tests as they are and
// its source taken back. A run stores each bug's facts, which any signals and weights can then rank again in seconds.
package redtests

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// Part is what a project may be used for.
type Part string

// The parts. Weights are fitted on Training, and signals are chosen on Development. Test chooses nothing.
const (
	Training    Part = "training"
	Development Part = "development"
	Test        Part = "test"
)

// List names the bugs of a benchmark.
type List struct {
	Projects []Project `json:"projects"`
}

// Project is a repository, and the fixes in it that are bugs of the benchmark.
type Project struct {
	// Repository is OWNER/NAME on GitHub, and the path of its clone in the folder of clones.
	Repository string `json:"repository"`
	Language   string `json:"language"`
	Part       Part   `json:"part"`
	// Fixes are commits.
	Fixes []string `json:"fixes"`
}

// ReadList reads a list from a JSON file.
func ReadList(path string) (List, error) {
	var list List
	text, err := os.ReadFile(path)
	if err != nil {
		return list, err
	}
	if err := json.Unmarshal(text, &list); err != nil {
		return list, fmt.Errorf("%s: %w", path, err)
	}
	for _, project := range list.Projects {
		if !slices.Contains([]Part{Training, Development, Test}, project.Part) {
			return list, fmt.Errorf("%s: the part of %s is not training, development or test", path, project.Repository)
		}
	}
	return list, nil
}

// Select gives the projects that have any of some names, as their repository, language or part.
func (l List) Select(names []string) []Project {
	return slices.DeleteFunc(slices.Clone(l.Projects), func(p Project) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			return name == p.Repository || name == p.Language || name == string(p.Part)
		})
	})
}
