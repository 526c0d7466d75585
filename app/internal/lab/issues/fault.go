package issues

import (
	"context"
	"strings"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/search"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// fault is what a fix changes in the code before it.
type fault struct {
	// lines are by path.
	lines map[string][]int
	// functions are those whose own code changes. One that the fix adds is not among them.
	functions map[search.Function]bool
}

func (c Case) fault(ctx context.Context, host *plugins.Host, before *tree) (*fault, error) {
	fixed, err := c.fixedFiles(before.byPath)
	if err != nil {
		return nil, err
	}
	f := &fault{lines: map[string][]int{}, functions: map[search.Function]bool{}}
	for path, after := range fixed {
		if err := f.add(ctx, host.ForFile(path), before.byPath[path], after); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *fault) add(ctx context.Context, plugin *plugins.Plugin, before, after *source.File) error {
	labelled, err := corpus.Label(ctx, plugin, before.Text, after.Text)
	if err != nil || len(labelled.FaultyLines) == 0 {
		return err
	}
	f.lines[before.Path] = labelled.FaultyLines
	oldFunctions, err := codeOfFunctions(ctx, plugin, before)
	if err != nil {
		return err
	}
	newFunctions, err := codeOfFunctions(ctx, plugin, after)
	kept := map[string]int{}
	for _, code := range newFunctions {
		kept[code]++
	}
	for index, code := range oldFunctions {
		kept[code]--
		if kept[code] < 0 && code != "" {
			f.functions[search.Function{Path: before.Path, Index: index}] = true
		}
	}
	return err
}

// codeOfFunctions gives each function's name and own code, without comments or white space. It gives "" for one that
// counts as a part of the code around it.
func codeOfFunctions(ctx context.Context, plugin *plugins.Plugin, file *source.File) ([]string, error) {
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	if err != nil {
		return nil, err
	}
	lines := file.CodeLines(outline)
	functions := make([]string, len(outline.Functions))
	for line, index := range scan.Owners(file, outline) {
		if index < 0 {
			continue
		}
		if functions[index] == "" {
			functions[index] = scan.QualifiedName(outline.Functions[index])
		}
		functions[index] += strings.Join(strings.Fields(lines[line]), "")
	}
	return functions, nil
}
