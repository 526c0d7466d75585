// Package exercise makes homework from a project whose tests pass: a copy for each student, with a bug of its own.
// It then grades what they hand in. It imports corpus, stats, repair and the packages below repair.
package exercise

import (
	"fmt"
	"path/filepath"

	"bugmap/app/internal/project"
	"bugmap/plugins/sdk"
)

// Version is that of a key, which docs/formats.md describes.
const Version = 1

// What a class's folder holds, and what is added to each handout.
const (
	KeyName      = "key.json"
	ContentsName = "contents.txt"
	HandoutsName = "handouts"
	taskName     = "EXERCISE.md"
	answerName   = "ANSWER.txt"
)

// Key has the answers, and all that grading needs besides the handouts and the project.
type Key struct {
	Version int `json:"version"`
	// Project is the folder that was handed out. The other paths start there.
	Project string `json:"project"`
	// Command and Options are the lecturer's, for the runners.
	Command []string          `json:"command,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	Seed    uint64            `json:"seed"`
	// Editable lists the files whose changes count, and Hidden those that were held back.
	Editable []string `json:"editable"`
	Hidden   []string `json:"hidden,omitempty"`
	// FixSeconds is the budget that bugmap's own search had.
	FixSeconds float64    `json:"fix_seconds,omitempty"`
	Exercises  []Exercise `json:"exercises"`
}

// Exercise is one student's bug, as it stands in their copy.
type Exercise struct {
	Student string `json:"student"`
	// Digest is of the handout, as it was made.
	Digest string       `json:"sha256"`
	Path   string       `json:"path"`
	Line   int          `json:"line"`
	Buggy  string       `json:"buggy"`
	Fixed  string       `json:"fixed"`
	Kind   sdk.EditKind `json:"kind"`
	Evidence
	// Failing names the tests of the handout that fail.
	Failing []string `json:"failing"`
	// Disguised counts the lines, besides the bug's, that the project does not have.
	Disguised int       `json:"disguised_lines"`
	Fix       FixResult `json:"bugmap_fix"`
}

// FixResult is how far `bugmap fix` gets with an exercise.
type FixResult string

// The results. A patch that overfits passes the tests of the handout, and fails a hidden one.
const (
	Solves   FixResult = "solves it"
	Overfits FixResult = "overfits"
	NoPatch  FixResult = "finds no patch"
	NotTried FixResult = "not tried"
)

func keyIn(class string) project.Stored {
	return project.Stored{Root: class, Name: KeyName, Version: Version, Limit: 64 << 20}
}

// ReadKey opens the key in a class's folder.
func ReadKey(class string) (*Key, error) {
	var key Key
	if err := keyIn(class).Read(&key); err != nil {
		return nil, err
	}
	if len(key.Exercises) == 0 {
		return nil, fmt.Errorf(
			"%s has no exercises: name the folder that `bugmap exercise make` wrote",
			filepath.Join(class, KeyName),
		)
	}
	students := make([]string, len(key.Exercises))
	for i, e := range key.Exercises {
		students[i] = e.Student
	}
	return &key, checkStudents(students)
}
