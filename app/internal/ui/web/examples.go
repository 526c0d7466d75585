package web

import (
	"archive/zip"
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// An archive, because go:embed cannot reach into the Go examples, which are modules.
//
//go:generate go run ../../../../build/examples ../../../../examples examples.zip
//go:embed examples.zip
var examplesZip string

// Example is a small project with one bug.
type Example struct {
	// Path is its language and its name, as in python/invoice.
	Path  string `json:"path"`
	About string `json:"about"`
}

var exampleRow = regexp.MustCompile("(?m)^\\| `(\\w+/\\w+)` \\| (.+?) \\|")

func openExamples() (fs.FS, error) {
	return zip.NewReader(strings.NewReader(examplesZip), int64(len(examplesZip)))
}

// Examples lists them as their README does.
func (a *App) Examples(context.Context, struct{}) (examples []Example, err error) {
	archive, err := openExamples()
	if err != nil {
		return nil, err
	}
	readme, err := fs.ReadFile(archive, "README.md")
	for _, row := range exampleRow.FindAllStringSubmatch(string(readme), -1) {
		examples = append(examples, Example{row[1], row[2]})
	}
	return examples, err
}

// Try opens the user's own copy of an example, which keeps their edits from one time to the next.
func (a *App) Try(ctx context.Context, path string) error {
	examples, err := a.Examples(ctx, struct{}{})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(examples, func(e Example) bool { return e.Path == path }) {
		return fmt.Errorf("there is no example %q", path)
	}
	folder := filepath.Join(a.home, "examples", filepath.FromSlash(path))
	if _, err := os.Stat(folder); err != nil {
		if err := unpackExample(path, folder); err != nil {
			return fmt.Errorf("cannot unpack the example: %w", err)
		}
	}
	return a.Open(ctx, folder)
}

// unpackExample makes the folder whole, or not at all.
func unpackExample(path, folder string) error {
	files, err := openExamples()
	if err == nil {
		files, err = fs.Sub(files, path)
	}
	if err != nil {
		return err
	}
	draft := folder + ".partial"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.CopyFS(draft, files); err != nil {
		return err
	}
	return os.Rename(draft, folder)
}
