package evaluate

import (
	"cmp"
	"maps"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/scan"
)

// Version is that of the JSON of a Result, which docs/formats.md describes.
const Version = 1

// Result is one evaluation.
type Result struct {
	Version   int          `json:"version"`
	Model     string       `json:"model"`
	Device    string       `json:"device"`
	Probe     string       `json:"probe,omitempty"`
	ProbeHash string       `json:"probe_sha256,omitempty"`
	Context   scan.Context `json:"context"`
	// Groups starts with all bugs together, and is empty if there were none.
	Groups  []Group   `json:"groups"`
	LeftOut []LeftOut `json:"left_out"`
	// Unreachable bugs have only faulty lines that are not scored, and count as a miss for every method.
	Unreachable int `json:"unreachable"`
	// Writer is the one that was prompted, if any. For Unanswered bugs it named no line, so all of theirs tie.
	Writer     string `json:"writer,omitempty"`
	Unanswered int    `json:"unanswered,omitempty"`
	// Trials are what was measured.
	Trials []Trial `json:"-"`
}

// Measure gives the figures of the baselines, and then of the other methods.
func Measure(eng *engine.Engine, context scan.Context, methods []string, trials []Trial, leftOut []LeftOut) *Result {
	result := &Result{
		Version:   Version,
		Model:     eng.ModelName(),
		Device:    eng.Device().Kind,
		Probe:     eng.ProbeName(),
		ProbeHash: eng.ProbeHash(),
		Context:   cmp.Or(context, scan.FunctionContext),
		Trials:    trials,
		LeftOut:   append([]LeftOut{}, leftOut...),
		Groups:    groupsOf(append([]string{Random, LongestLine}, methods...), trials),
	}
	for _, t := range trials {
		if t.Buggy[Random].TopK(len(t.Buggy[Random])) == 0 {
			result.Unreachable++
		}
	}
	return result
}

// LeftOut is a bug that no figure counts.
type LeftOut struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Group is some of the bugs.
type Group struct {
	Name string `json:"name"`
	Bugs int    `json:"bugs"`
	// MultiLine bugs have several faulty lines, and Pairs have their fix.
	MultiLine int        `json:"multi_line_bugs"`
	Pairs     int        `json:"pairs"`
	Methods   []Measures `json:"methods"`
}

// Measures are one method's figures on a group. Shares are from 0 to 1.
type Measures struct {
	Method string         `json:"method"`
	Top1   stats.Estimate `json:"top1"`
	Top3   stats.Estimate `json:"top3"`
	Top5   stats.Estimate `json:"top5"`
	// Lead is Top1 less that of the longest body line, bug by bug.
	Lead     stats.Estimate `json:"top1_lead"`
	MeanRank stats.Estimate `json:"mean_rank"`
	// Precision is at 2, 3 and 5, on multi-line bugs.
	Precision map[int]stats.Estimate `json:"precision_at,omitempty"`
	// AUC tells buggy texts from fixed ones by their hottest line.
	AUC *float64 `json:"auc,omitempty"`
}

// groupsOf measures all trials, then each language and each kind of fix, where there are several.
func groupsOf(methods []string, trials []Trial) []Group {
	if len(trials) == 0 {
		return []Group{}
	}
	groups := []Group{measure("all", methods, trials)}
	for _, nameOf := range []func(Trial) string{
		func(t Trial) string { return t.Language },
		func(t Trial) string { return map[bool]string{true: "omission", false: "changed lines"}[t.Omission] },
	} {
		parts := map[string][]Trial{}
		for _, t := range trials {
			parts[nameOf(t)] = append(parts[nameOf(t)], t)
		}
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			if len(parts) > 1 {
				groups = append(groups, measure(name, methods, parts[name]))
			}
		}
	}
	return groups
}

func measure(name string, methods []string, trials []Trial) Group {
	multiLine := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return len(t.FaultyLines) < 2 })
	pairs := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Fixed == nil })
	group := Group{Name: name, Bugs: len(trials), MultiLine: len(multiLine), Pairs: len(pairs)}

	for _, method := range methods {
		top := func(k int) stats.Estimate {
			return stats.Bootstrap(each(trials, func(t Trial) float64 { return t.Buggy[method].TopK(k) }))
		}
		m := Measures{
			Method:    method,
			Top1:      top(1),
			Top3:      top(3),
			Top5:      top(5),
			Precision: map[int]stats.Estimate{},
			Lead: stats.Bootstrap(
				each(trials, func(t Trial) float64 { return t.Buggy[method].TopK(1) - t.Buggy[LongestLine].TopK(1) }),
			),
			MeanRank: stats.Bootstrap(each(trials, func(t Trial) float64 { return t.Buggy[method].FirstRank() })),
		}
		for _, k := range []int{2, 3, 5} {
			if len(multiLine) > 0 {
				m.Precision[k] = stats.Bootstrap(each(multiLine, func(t Trial) float64 {
					return t.Buggy[method].FaultyInTop(k) / float64(min(k, len(t.FaultyLines)))
				}))
			}
		}
		if len(pairs) > 0 && pairs[0].Fixed[method] != nil {
			m.AUC = new(stats.AUC(
				each(pairs, func(t Trial) float64 { return t.Buggy[method].Highest() }),
				each(pairs, func(t Trial) float64 { return t.Fixed[method].Highest() })))
		}
		group.Methods = append(group.Methods, m)
	}
	return group
}

func each(trials []Trial, value func(Trial) float64) []float64 {
	values := make([]float64, len(trials))
	for i, t := range trials {
		values[i] = value(t)
	}
	return values
}
