package corpus

import (
	"context"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// maxChangedLines counts lines deleted and lines inserted. A larger change is seldom one fault.
const maxChangedLines = 20

// pair is a text and its fix.
type pair struct{ before, after *source.File }

func pairOf(before, after string) pair {
	return pair{source.New("", []byte(before)), source.New("", []byte(after))}
}

func (p pair) changed() int {
	_, changed := patch.Hunks(p.before, p.after)
	return changed
}

func (p pair) codeLines(ctx context.Context, plugin *plugins.Plugin) (code [2][]string, err error) {
	for i, file := range []*source.File{p.before, p.after} {
		outline, err := plugin.Outline(ctx, []byte(file.Text))
		if err != nil {
			return code, err
		}
		code[i] = file.CodeLines(outline)
	}
	return code, nil
}

// extractBug makes a bug of the function that holds most of a small change to a file.
func extractBug(ctx context.Context, plugin *plugins.Plugin, p pair) (bug Bug, found bool, err error) {
	hunks, changed := patch.Hunks(p.before, p.after)
	if changed == 0 || changed > maxChangedLines {
		return bug, false, nil
	}
	bug, held, err := mostChanged(ctx, plugin, p, hunks)
	return bug, 2*held > changed, err
}

// mostChanged makes a bug of the function with the most changed lines, and counts those. It counts none
// if no code of a function changed.
func mostChanged(
	ctx context.Context,
	plugin *plugins.Plugin,
	p pair,
	hunks []patch.Hunk,
) (bug Bug, held int, err error) {
	before, after := p.before, p.after
	outline, err := plugin.Outline(ctx, []byte(before.Text))
	if err != nil {
		return bug, 0, err
	}
	function, inside := mostChangedFunction(before, outline, hunks)
	if len(inside) == 0 {
		return bug, 0, nil
	}
	top := inside[0]
	bottom := inside[len(inside)-1]
	fixed := after.Lines(
		function.first+top.NewLine-top.Line,
		function.last+bottom.NewLine+bottom.Inserted-bottom.Line-bottom.Deleted,
	)
	bug, err = Label(ctx, plugin, before.Lines(function.first, function.last), fixed)
	if len(bug.FaultyLines) == 0 {
		return bug, 0, err
	}
	bug.Bystander = bystander(before, outline, hunks)
	return bug, sizeOf(inside), nil
}

// Label makes a bug of a text and its fix. It has no faulty lines if only comments or white space differ.
func Label(ctx context.Context, plugin *plugins.Plugin, buggy, fixed string) (Bug, error) {
	p := pairOf(buggy, fixed)
	code, err := p.codeLines(ctx, plugin)
	if err != nil {
		return Bug{}, err
	}
	bug := Bug{
		Version:  Version,
		Language: plugin.Manifest().Language,
		Unit:     "function",
		Buggy:    p.before.Text,
		Fixed:    p.after.Text,
		Omission: true,
	}
	hunks, _ := patch.Hunks(p.before, p.after)
	for _, h := range hunks {
		deleted, inserted := code[0][h.Line:][:h.Deleted], code[1][h.NewLine:][:h.Inserted]
		switch {
		case withoutSpace(deleted) == withoutSpace(inserted):
		case slices.ContainsFunc(deleted, isCode):
			for i, line := range deleted {
				// A line that was only indented anew, to stand inside a new block, is not what was wrong.
				if isCode(line) && (i == 0 || !slices.Contains(inserted, line)) {
					bug.FaultyLines = append(bug.FaultyLines, h.Line+i)
					bug.Omission = false
				}
			}
		default:
			if next := slices.IndexFunc(code[0][h.Line:], isCode); next >= 0 {
				bug.FaultyLines = append(bug.FaultyLines, h.Line+next)
			}
		}
	}
	bug.FaultyLines = slices.Compact(slices.Sorted(slices.Values(bug.FaultyLines)))
	return bug, nil
}

func isCode(line string) bool { return line != "" }

var quotedOrSymbol = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\S`)

// withoutSpace keeps the white space between quotes, which is not formatting.
func withoutSpace(lines []string) string {
	return strings.Join(quotedOrSymbol.FindAllString(strings.Join(lines, "\n"), -1), "")
}

func sizeOf(hunks []patch.Hunk) (size int) {
	for _, h := range hunks {
		size += h.Size()
	}
	return size
}

// lineRange includes both its ends.
type lineRange struct{ first, last int }

// holds is false for lines inserted just before the range, or just after it.
func (r lineRange) holds(h patch.Hunk) bool {
	return (r.first < h.Line || r.first == h.Line && h.Deleted > 0) && h.Line+max(h.Deleted, 1)-1 <= r.last
}

func (r lineRange) touches(h patch.Hunk) bool {
	return r.first <= h.Line+h.Deleted && h.Line <= r.last+1
}

// namedFunctions are in the order of the outline: the outer before the inner.
func namedFunctions(file *source.File, outline *sdk.Outline) (functions []lineRange) {
	for _, function := range outline.Functions {
		if function.Name != "" {
			functions = append(functions, lineRange{file.LineAt(function.Start), file.LineAt(function.End - 1)})
		}
	}
	return functions
}

// mostChangedFunction prefers the innermost function in a tie.
func mostChangedFunction(
	file *source.File,
	outline *sdk.Outline,
	hunks []patch.Hunk,
) (best lineRange, inside []patch.Hunk) {
	for _, function := range slices.Backward(namedFunctions(file, outline)) {
		held := slices.DeleteFunc(slices.Clone(hunks), func(h patch.Hunk) bool { return !function.holds(h) })
		if sizeOf(held) > sizeOf(inside) {
			best, inside = function, held
		}
	}
	return best, inside
}

// bystander picks at random from the functions, and the code above the first, that no hunk comes near.
func bystander(file *source.File, outline *sdk.Outline, hunks []patch.Hunk) string {
	others := namedFunctions(file, outline)
	if others[0].first > 1 {
		others = append(others, lineRange{1, others[0].first - 1})
	}
	others = slices.DeleteFunc(others, func(r lineRange) bool { return slices.ContainsFunc(hunks, r.touches) })
	if len(others) == 0 {
		return ""
	}
	drawn := others[crc32.ChecksumIEEE([]byte(file.Text))%uint32(len(others))]
	return file.Lines(drawn.first, drawn.last)
}

// SameCode reports whether two texts differ only in comments and white space.
func SameCode(ctx context.Context, plugin *plugins.Plugin, a, b string) (bool, error) {
	code, err := pairOf(a, b).codeLines(ctx, plugin)
	return err == nil && withoutSpace(code[0]) == withoutSpace(code[1]), err
}
