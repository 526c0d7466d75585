package gpu

import (
	"context"
	"fmt"
	"strings"

	"bugmap/gpu/internal/driver"
)

// Status is what became of one device, or of an API that has none, when it was tried.
type Status struct {
	Selector, Name, Tier string
	// Chosen marks the one that Open takes with no selector.
	Chosen, Usable, Software bool
	Why                      string
}

// Survey opens and checks every device afresh. It ignores Options.Selector.
func Survey(ctx context.Context, options Options) []Status {
	g := newGuard(relearning{options.Memory})
	if err := g.tryInChild(ctx, request{Disabled: options.Disabled, IsSurvey: true}); err != nil {
		return []Status{{Selector: "gpu", Why: err.Error()}}
	}
	return survey(ctx, options, g)
}

func survey(ctx context.Context, options Options, g *guard) (statuses []Status) {
	taken := false
	for _, api := range apis {
		found, err := api.search(ctx, options.Disabled, g)
		if err != nil {
			statuses = append(statuses, Status{Selector: api.name, Why: err.Error()})
			continue
		}
		for _, c := range found.candidates(selector{api: api.name, index: anyIndex, all: true}) {
			status := c.survey(ctx, options, g)
			switch {
			case !status.Usable:
			case status.Software:
				status.Why = "software, used only on request; " + status.Why
			case taken:
				status.Why = "a better device comes first; " + status.Why
			default:
				status.Chosen, taken = true, true
			}
			statuses = append(statuses, status)
		}
		found.release()
	}
	return statuses
}

func (c candidate) survey(ctx context.Context, options Options, g *guard) Status {
	status := Status{Selector: fmt.Sprintf("%s:%d", c.api, c.index), Name: c.Name, Software: c.Kind == driver.Software}
	d, err := c.open(ctx, "", options, g)
	if err != nil {
		status.Why = err.Error()
		return status
	}
	defer d.Close()
	status.Usable, status.Tier = true, d.Info().Tier
	var rates []string
	for _, v := range d.verdicts {
		rates = append(rates, fmt.Sprintf("%s %.0f", v.Tier, v.FLOPS/1e9))
	}
	status.Why = strings.Join(
		append([]string{"agrees with the CPU; GFLOP/s by tier: " + strings.Join(rates, ", ")}, d.passedOver...),
		"; ",
	)
	return status
}

// relearning is a Memory that forgets whatever it is asked for, and so has that written anew.
type relearning struct{ memory Memory }

func (r relearning) Recall(key string) []byte {
	r.Remember(key, nil)
	return nil
}

func (r relearning) Remember(key string, value []byte) {
	if r.memory != nil {
		r.memory.Remember(key, value)
	}
}
