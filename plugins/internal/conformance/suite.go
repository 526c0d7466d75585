// Package conformance holds the rules that `bugmap plugins check` tries. They go beyond the checks that the host
// makes of every reply, to what only several calls can show. It may import sdk.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// Plugin is what is tried. Its replies are already known to be well formed.
type Plugin interface {
	Manifest() sdk.Manifest
	Outline(ctx context.Context, text []byte) (*sdk.Outline, error)
	Aggregate(
		ctx context.Context,
		text []byte,
		outline *sdk.Outline,
		tokens []sdk.Token,
		unit sdk.Unit,
		reduction sdk.Reduction,
	) ([]sdk.Score, error)
	Edits(ctx context.Context, text []byte, within sdk.Span, limit int) ([]sdk.Edit, bool, error)
}

// Rule is one thing that must hold.
type Rule struct {
	Name string
	Try  func(context.Context) error
}

// Rules gives the rules that need nothing but the plugin.
func Rules(plugin Plugin) []Rule {
	example := plugin.Manifest().Example
	var rules []Rule
	if offers(plugin, sdk.OpOutline) {
		rules = append(
			rules,
			Rule{"example: has a function with a statement and a block", subject{plugin, []byte(example)}.hasStructure},
		)
		rules = append(rules, RulesForSample(plugin, "example", []byte(example))...)
	}
	if offers(plugin, sdk.OpAggregate) {
		rules = append(rules, Rule{"awkward tokens: are aggregated by the rules", func(ctx context.Context) error {
			return aggregatesOver(ctx, plugin, []byte(awkwardText), awkwardOutline())
		}})
	}
	for _, odd := range []struct{ name, text string }{
		{"empty text", ""},
		{"white space", " \n\t\n\n"},
		{"no final line feed", strings.TrimRight(example, "\n")},
		{"invalid bytes", "\xff\x00\xc3" + strings.ReplaceAll(example, " ", " \xfe") + "\xe2\x82"},
		{"wide characters", strings.ReplaceAll(example, "e", "é𝛑")},
		{"first half", example[:len(example)/2]},
		{"second half", example[len(example)/2:]},
		{"deep nesting", strings.Repeat("({[", 1000) + "x" + strings.Repeat("]})", 1000)},
		{"long line", strings.Repeat("x + ", 5000) + "x"},
		{"long text", strings.Repeat(example+"\n", 1+100_000/(1+len(example)))},
	} {
		rules = append(rules, Rule{odd.name + ": is answered", subject{plugin, []byte(odd.text)}.isAnswered})
	}
	return rules
}

// RulesForSample gives the rules that must hold on a correct text in the plugin's language.
func RulesForSample(plugin Plugin, name string, text []byte) []Rule {
	sample := subject{plugin, text}
	var rules []Rule
	if offers(plugin, sdk.OpOutline) {
		rules = append(rules,
			Rule{name + ": outlines with no parse error", sample.parses},
			Rule{name + ": spans are byte offsets that split no character", sample.countsBytes})
	}
	if offers(plugin, sdk.OpAggregate) {
		rules = append(rules, Rule{name + ": is aggregated by the rules", sample.aggregates})
	}
	if offers(plugin, sdk.OpEdits) {
		rules = append(rules,
			Rule{name + ": edits keep to the span and the limit", sample.editsKeepToBounds},
			Rule{name + ": edits leave test code alone", sample.editsLeaveTests},
			Rule{name + ": 95% of edits parse", sample.editsParse})
	}
	return rules
}

func offers(plugin Plugin, op sdk.Op) bool { return slices.Contains(plugin.Manifest().Ops, op) }

// subject is a plugin with one text to try it on.
type subject struct {
	plugin Plugin
	text   []byte
}

func (s subject) whole() sdk.Span { return sdk.Span{End: len(s.text)} }

// outline is empty for a plugin that only aggregates.
func (s subject) outline(ctx context.Context) (*sdk.Outline, error) {
	if !offers(s.plugin, sdk.OpOutline) {
		return &sdk.Outline{}, nil
	}
	return s.plugin.Outline(ctx, s.text)
}

func (s subject) isAnswered(ctx context.Context) error {
	outline, err := s.outline(ctx)
	if reductions := s.plugin.Manifest().Reductions; err == nil && len(reductions) > 0 {
		_, err = s.plugin.Aggregate(ctx, s.text, outline, tokensOf(s.text), sdk.ByLine, reductions[0])
	}
	if err == nil && offers(s.plugin, sdk.OpEdits) {
		_, _, err = s.plugin.Edits(ctx, s.text, s.whole(), 100)
	}
	return err
}

func (s subject) hasStructure(ctx context.Context) error {
	if len(s.text) == 0 {
		return errors.New("the manifest gives no example")
	}
	o, err := s.outline(ctx)
	if err == nil && min(len(o.Functions), len(o.Statements), len(o.Blocks)) == 0 {
		return fmt.Errorf(
			"found %d functions, %d statements and %d blocks",
			len(o.Functions),
			len(o.Statements),
			len(o.Blocks),
		)
	}
	return err
}

func (s subject) parses(ctx context.Context) error {
	outline, err := s.outline(ctx)
	if err == nil && len(outline.Errors) > 0 {
		return fmt.Errorf("%d parse errors, the first at byte %d", len(outline.Errors), outline.Errors[0].Start)
	}
	return err
}
