package plugins

import (
	"context"
	"errors"
	"fmt"

	"bugmap/plugins/internal/conformance"
	"bugmap/plugins/sdk"
)

// Sample is a correct source text for [Plugin.Check] to try, besides the example in the manifest.
type Sample struct {
	Name string
	Text []byte
}

// CheckResult is the outcome of one rule of the conformance suite on one text. Err is nil if the rule held.
type CheckResult struct {
	Rule string
	Err  error
}

// Check runs the conformance suite, on the ops that the manifest lists. It fails only if ctx ends, or if the plugin
// is a runner, for which there are no rules.
func (p *Plugin) Check(ctx context.Context, samples ...Sample) ([]CheckResult, error) {
	if p.entry.Manifest.Kind == sdk.RunnerKind {
		return nil, fmt.Errorf(
			"plugin %s is a runner, and only language plugins can be checked: %w",
			p.entry.Manifest.Name,
			errors.ErrUnsupported,
		)
	}
	rules := conformance.Rules(p)
	for _, sample := range samples {
		rules = append(rules, conformance.RulesForSample(p, sample.Name, sample.Text)...)
	}
	var results []CheckResult
	for _, rule := range rules {
		err := rule.Try(ctx)
		if ctx.Err() != nil {
			return results, ctx.Err()
		}
		results = append(results, CheckResult{rule.Name, err})
	}
	return results, nil
}
