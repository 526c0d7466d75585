package main

import (
	"context"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

const (
	// maxHunkLines is how many lines a small fix may remove, and how many it may add.
	maxHunkLines = 3
	// maxContextLines cuts a long function, or code outside any, to this many lines each side of the fix.
	maxContextLines = 30
	// One project in heldBackOneIn is kept out of the fit.
	heldBackOneIn = 4
)

var commentMark = regexp.MustCompile(`#|//|/\*`)

// smallFix is a bug whose fix is one small hunk, with the edits that the plugin lists for it.
type smallFix struct {
	set, language string
	heldBack      bool
	file          *source.File
	// removed and added are the lines of the hunk.
	removed, added []string
	// inLine are the edits that start on the faulty line. inFunction is kept only where it is to be ranked.
	inLine, inFunction []candidate
	editsPerLine       float64
	// kind is that of the first listed edit that reproduces the fix, or empty.
	kind sdk.EditKind
}

type candidate struct {
	sdk.Edit
	isFix bool
}

// codeLines gives the lines of a text that are not blank, and their numbers.
func codeLines(text string) (lines []string, numbers []int) {
	for i, line := range strings.Split(text, "\n") {
		if !source.IsBlank(line) {
			lines = append(lines, line)
			numbers = append(numbers, i+1)
		}
	}
	return lines, numbers
}

// spaceRemover gives a function that takes out of a text the white space that means nothing in its language.
func spaceRemover(language string) func(string) string {
	return func(text string) string {
		squeezed := make([]byte, 0, len(text))
		for line := range strings.Lines(text) {
			code := strings.TrimLeft(line, " \t\r\n")
			if code != "" && language == "python" {
				squeezed = append(append(squeezed, '\n'), line[:len(line)-len(code)]...)
			}
			for _, c := range []byte(code) {
				if c > ' ' {
					squeezed = append(squeezed, c)
				}
			}
		}
		return string(squeezed)
	}
}

// hunk gives the lines between those that two texts begin and end with, and the number of the first in buggy.
func hunk(buggy, fixed string, squeeze func(string) string) (removed, added []string, line int) {
	removed, numbers := codeLines(buggy)
	added, _ = codeLines(fixed)
	for len(removed) > 0 && len(added) > 0 && squeeze(removed[0]) == squeeze(added[0]) {
		removed = removed[1:]
		added = added[1:]
		numbers = numbers[min(1, len(numbers)-1):]
	}
	for len(removed) > 0 && len(added) > 0 && squeeze(removed[len(removed)-1]) == squeeze(added[len(added)-1]) {
		removed = removed[:len(removed)-1]
		added = added[:len(added)-1]
	}
	if len(numbers) == 0 {
		return removed, added, 1
	}
	return removed, added, numbers[0]
}

func withoutComments(ctx context.Context, plugin *plugins.Plugin, text string) (string, error) {
	outline, err := plugin.Outline(ctx, []byte(text))
	if err != nil {
		return "", err
	}
	for _, comment := range slices.Backward(outline.Comments) {
		text = text[:comment.Start] + text[comment.End:]
	}
	return text, nil
}

// smallFixOf gives nil if the fix is not small, or the bug is a syntax error.
func smallFixOf(ctx context.Context, plugin *plugins.Plugin, set string, bug corpus.Bug) (*smallFix, error) {
	buggy := source.New("", []byte(bug.Buggy)).Text
	fixed := source.New("", []byte(bug.Fixed)).Text
	squeeze := spaceRemover(bug.Language)
	removed, added, faulty := hunk(buggy, fixed, squeeze)
	// To comment a statement out is to drop it. Finding comments costs two more parses, so most fixes skip it.
	if lines := slices.Concat(removed, added); len(lines) <= 4*maxHunkLines &&
		commentMark.MatchString(strings.Join(lines, "\n")) {
		for _, text := range []*string{&buggy, &fixed} {
			var err error
			if *text, err = withoutComments(ctx, plugin, *text); err != nil {
				return nil, err
			}
		}
		removed, added, faulty = hunk(buggy, fixed, squeeze)
	}
	file := source.New("", []byte(buggy))
	wanted := squeeze(fixed)
	if max(len(removed), len(added)) > maxHunkLines || wanted == squeeze(buggy) || source.IsBlank(buggy) {
		return nil, nil
	}
	text := []byte(file.Text)
	outline, err := plugin.Outline(ctx, text)
	if err != nil || len(outline.Errors) > 0 {
		return nil, err
	}

	within := surroundings(file, outline, faulty)
	edits, _, err := plugin.Edits(ctx, text, within, 0)
	if err != nil {
		return nil, err
	}
	lines, _ := codeLines(file.Text[within.Start:within.End])
	fix := &smallFix{
		set: set, language: bug.Language, file: file, removed: removed, added: added,
		heldBack:     crc32.ChecksumIEEE([]byte(bug.Project+"/"+bug.Group))%heldBackOneIn == 0,
		editsPerLine: float64(len(edits)) / float64(max(1, len(lines))),
	}
	candidates := make([]candidate, len(edits))
	growth := nonSpaceBytes(fixed) - nonSpaceBytes(text)
	firstLine := faulty - maxHunkLines
	lastLine := faulty + maxHunkLines
	for i, edit := range edits {
		line := file.LineAt(edit.Start)
		mayFit := line <= lastLine && firstLine <= file.LineAt(edit.End) &&
			nonSpaceBytes(edit.Replacement)-nonSpaceBytes(text[edit.Start:edit.End]) == growth
		candidates[i] = candidate{edit, mayFit && squeeze(string(edit.Apply(text))) == wanted}
		if candidates[i].isFix && fix.kind == "" {
			faulty, fix.kind = line, edit.Kind
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.Start - b.Start })
	for _, c := range candidates {
		if file.LineAt(c.Start) == faulty {
			fix.inLine = append(fix.inLine, c)
		}
	}
	if fix.kind != "" && fix.heldBack {
		fix.inFunction = candidates
	}
	return fix, nil
}

// nonSpaceBytes counts the bytes that are not white space. Counting rules out most edits without making them.
func nonSpaceBytes[T string | []byte](text T) (count int) {
	for i := range len(text) {
		if text[i] > ' ' {
			count++
		}
	}
	return count
}

// surroundings gives the innermost named function around a line, or else the text, cut to maxContextLines each way.
func surroundings(file *source.File, outline *sdk.Outline, line int) sdk.Span {
	around := sdk.Span{End: len(file.Text)}
	for _, function := range outline.Functions {
		if function.Name != "" && file.LineAt(function.Start) <= line && line <= file.LineAt(function.End-1) {
			around = function.Span
		}
	}
	return sdk.Span{
		Start: max(around.Start, file.LineSpan(max(1, line-maxContextLines)).Start),
		End:   min(around.End, file.LineSpan(min(file.LineCount(), line+maxContextLines)).End),
	}
}
