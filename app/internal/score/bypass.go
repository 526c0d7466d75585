package score

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

var call = regexp.MustCompile(`([\pL_][\pL\pN_]*)\(`)

// WithEdits gives the facts with the results of edits, and the functions that those bypass.
//
// An edit that passes by taking out a call also hides any fault of the function that was called. Calls are matched by
// name, so one that several suspect functions share is left out.
func (f Facts) WithEdits(edits []EditResults) Facts {
	f.Edits = edits
	f.Bypassed = map[int]bool{}
	for _, results := range edits {
		for _, edit := range results.Helpful {
			if edit.IsRevert || !edit.passes(len(f.Tests.Failing)) {
				continue
			}
			for _, name := range edit.droppedCalls() {
				if named := f.functionsNamed(name); len(named) == 1 {
					f.Bypassed[named[0]] = true
				}
			}
		}
	}
	return f
}

func (e HelpfulEdit) droppedCalls() (names []string) {
	kept := source.Identifier.FindAllString(e.New, -1)
	for _, found := range call.FindAllStringSubmatch(e.Old, -1) {
		if !slices.Contains(kept, found[1]) {
			names = append(names, found[1])
		}
	}
	return names
}

// functionsNamed gives the indexes of the functions and methods with a name.
func (f *Facts) functionsNamed(name string) (indexes []int) {
	for i, function := range f.Functions {
		if function.Name[strings.LastIndexByte(function.Name, '.')+1:] == name {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
