package corpus

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// A function is worth mutating if it has lines to choose between, and fits one window.
const (
	minMutatedLines = 4
	maxMutatedBytes = 1200
	// linesPerEdit gives a long function more than one fault, since reading it costs the same.
	linesPerEdit = 12
)

// editOdds weighs each kind of edit by how often people make that mistake. Of a built-in plugin only these kinds are
// planted, since the shipped probe's recipe depends on them. Any other kind, of an installed plugin, has odds of 1.
var editOdds = map[sdk.EditKind]float64{
	sdk.SwapOperator: 8, sdk.SwapVariable: 5, sdk.SwapConstant: 4, sdk.DropOperand: 4, sdk.DropStatement: 3,
	sdk.DropCall: 2, sdk.SwapBuiltin: 2, sdk.SwapMember: 2,
	sdk.AddOne: 1, sdk.SubtractOne: 1, sdk.NegateCondition: 1, sdk.SwapArguments: 1, sdk.SwapOperands: 1,
	sdk.SwapItems: 1, sdk.SwapJump: 1, sdk.DropOperator: 1,
}

// Mutants plants faults in up to most functions of the originals, drawn at random, and at most two from each.
func Mutants(
	ctx context.Context,
	originals []Original,
	most int,
	seed uint64,
	progress func(found int),
) (bugs []Bug, err error) {
	for _, index := range rand.New(rand.NewPCG(seed, 0)).Perm(len(originals)) {
		original := originals[index]
		file, _ := original.Location.Read()
		if file == nil { // a scan skips it too
			continue
		}
		outline, err := original.Plugin.Outline(ctx, []byte(file.Text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		random := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(file.Text)))))
		functions := slices.DeleteFunc(namedFunctions(file, outline), func(r lineRange) bool {
			return r.last-r.first+1 < minMutatedLines || len(file.Lines(r.first, r.last)) > maxMutatedBytes
		})
		random.Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
		for _, function := range functions[:min(2, len(functions))] {
			if len(bugs) == most {
				return bugs, nil
			}
			bug, err := mutate(ctx, original.Plugin, file.Lines(function.first, function.last), random)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file.Path, err)
			}
			if len(bug.FaultyLines) > 0 {
				bug.ID = fmt.Sprintf("mutant of %s:%d", file.Path, function.first)
				bug.Synthetic = true
				bug.Project, bug.Group = original.Project, original.Group
				bugs = append(bugs, bug)
				progress(len(bugs))
			}
		}
	}
	return bugs, nil
}

func mutate(ctx context.Context, plugin *plugins.Plugin, function string, random *rand.Rand) (Bug, error) {
	const maxEdits = 2000
	edits, _, err := plugin.Edits(ctx, []byte(function), sdk.Span{End: len(function)}, maxEdits)
	if err != nil {
		return Bug{}, err
	}
	edits = Slips(plugin, edits)
	file := source.New("", []byte(function))
	var chosen []sdk.Edit
	for len(edits) > 0 && len(chosen) <= file.LineCount()/linesPerEdit {
		edit := DrawSlip(edits, random)
		chosen = append(chosen, withItsLine(file, edit))
		first := file.LineAt(edit.Start)
		last := file.LineAt(edit.End)
		edits = slices.DeleteFunc(
			edits,
			func(e sdk.Edit) bool { return file.LineAt(e.Start) <= last && first <= file.LineAt(e.End) },
		)
	}
	text := []byte(function)
	for _, edit := range slices.SortedFunc(slices.Values(chosen), func(a, b sdk.Edit) int { return b.Start - a.Start }) {
		text = edit.Apply(text)
	}
	return Label(ctx, plugin, string(text), function)
}

// Slips keeps those of a plugin's edits that can be planted as bugs. It changes the list.
func Slips(plugin *plugins.Plugin, edits []sdk.Edit) []sdk.Edit {
	return slices.DeleteFunc(edits, func(e sdk.Edit) bool { return plugin.Builtin() && editOdds[e.Kind] == 0 })
}

// DrawSlip picks a kind by its odds, however many edits it has, and then one of them.
func DrawSlip(edits []sdk.Edit, random *rand.Rand) sdk.Edit {
	counts := map[sdk.EditKind]float64{}
	for _, edit := range edits {
		counts[edit.Kind]++
	}
	chosen, total := edits[0], 0.0
	for _, edit := range edits {
		odds := cmp.Or(editOdds[edit.Kind], 1) / counts[edit.Kind]
		total += odds
		if random.Float64()*total < odds {
			chosen = edit
		}
	}
	return chosen
}

// withItsLine widens a deletion that would leave a blank line, which would give the fault away.
func withItsLine(file *source.File, edit sdk.Edit) sdk.Edit {
	start := file.LineSpan(file.LineAt(edit.Start)).Start
	end := file.LineSpan(file.LineAt(max(edit.End-1, edit.Start))).End
	if strings.Trim(
		file.Text[start:edit.Start]+string(edit.Replacement)+file.Text[edit.End:end],
		source.Whitespace+";",
	) == "" {
		return sdk.Edit{Span: sdk.Span{Start: start, End: end}, Kind: edit.Kind}
	}
	return edit
}
