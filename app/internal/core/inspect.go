package core

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
	"bugmap/probe"
)

// AttentionHeads is how many heads BAP has.
const AttentionHeads = probe.AttentionHeads

// Skipped is the error of inspecting a file that a scan would skip.
type Skipped = scan.Skipped

// InspectRequest asks for all that is known of one text.
type InspectRequest struct {
	// Location is a listed file, or a Text whose Path says the language.
	Location source.Location
	// Name, for a Text that stands in for a file of the project, is that file's path from the top.
	Name string
	// Method is by default the best that the engine has, which ranks the project.
	Method score.Method
	// Progress, if set, is told the bytes that the model has read and has to read.
	Progress func(done, total int64)
}

// Inspection is one text's scores, down to its tokens.
type Inspection struct {
	*scan.Inspection
	Method score.Method
	// RanksProject means that Method is the default, so Scored is what a scan gives.
	RanksProject bool
	// RankRates are as in EngineStatus.
	RankRates []float64
	// Methods are those that the engine has.
	Methods []score.Method

	mixture score.ModelValues
	// weights has the weight of each scored line, by its number. It is nil outside a project.
	weights map[int]float64
	// expected has the text of each token that the model expected somewhere, as the engine may be closed by now.
	expected map[int32]string
}

// Inspect scores a text that belongs to no project, between two batches of any scan that is running.
func (c *Core) Inspect(ctx context.Context, request InspectRequest) (*Inspection, error) {
	return c.inspect(ctx, request, c.LineScoring())
}

// Inspect scores one file as a scan of the project would, between two batches of any scan that is running.
func (p *Project) Inspect(ctx context.Context, request InspectRequest) (*Inspection, error) {
	if err := p.readHistory(ctx); err != nil {
		return nil, err
	}
	inspection, err := p.core.inspect(ctx, request, p.core.scoring(p.Config))
	if err != nil {
		return nil, err
	}
	at := request.Location
	if request.Name != "" {
		at = source.Location{Root: p.Workspace.Root, Name: request.Name}
	}
	// The ranker tells the weight of a finding, so every line is given to it as one.
	lines := report.Scored{Parts: inspection.Scored.Parts, Findings: slices.Clone(inspection.Units[sdk.ByLine])}
	lines.Lines = slices.Clone(inspection.Scored.Lines)
	p.weigh(at, inspection.File, &lines)
	p.weigh(at, inspection.File, &inspection.Scored)
	inspection.weights = map[int]float64{}
	projectWeights := map[int]*score.ProjectWeight{}
	for _, line := range lines.Findings {
		if line.ProjectWeight != nil {
			inspection.weights[line.Line.Line] = line.ProjectWeight.Weight
			projectWeights[line.Line.Line] = line.ProjectWeight
		}
	}
	for _, units := range inspection.Units {
		for i, unit := range units {
			if weight, found := inspection.weights[unit.Line.Line]; found {
				units[i].Scale(weight)
				units[i].ProjectWeight = projectWeights[unit.Line.Line]
			}
		}
	}
	return inspection, nil
}

func (c *Core) inspect(ctx context.Context, request InspectRequest, options scan.Options) (*Inspection, error) {
	result := &Inspection{expected: map[int32]string{}}
	err := c.UseEngine(ctx, func(ctx context.Context, eng *Engine, yield func()) (err error) {
		methods := methodsOf(eng)
		result.Methods = methods
		result.Method = cmp.Or(request.Method, methods[0])
		result.RanksProject = result.Method == methods[0]
		if !slices.Contains(methods, result.Method) {
			return fmt.Errorf("this model has no method %q", result.Method)
		}
		options.Method = result.Method
		options.Slips = true
		options.Progress = thenYield(request.Progress, yield)
		result.Inspection, err = scan.Inspect(ctx, eng, request.Location, options)
		if err != nil {
			return err
		}
		if eng.Probe() != nil {
			result.RankRates = eng.Probe().Calibration.RankRates
			result.mixture = result.Method.Mixture(eng.Probe().Calibration)
		}
		for _, token := range result.Tokens {
			result.expected[token.Expected] = eng.TokenText(token.Expected)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Expected gives the text that the model thought likeliest in a token's place.
func (i *Inspection) Expected(token *score.Token) string { return i.expected[token.Expected] }

// Heat gives a token's score, with the weight of its line.
func (i *Inspection) Heat(token *score.Token) float64 {
	heat := float64(token.Surprisal)
	if i.Method != score.Surprisal {
		heat = token.Mixed(i.mixture)
	}
	if i.weights == nil {
		return heat
	}
	return heat * i.weights[i.File.LineAt(max(token.End-1, token.Start))]
}

// CodeTokens leaves out comments and docstrings, which the model reads but no line is scored by.
func (i *Inspection) CodeTokens() []score.Token {
	isProse := make([]bool, len(i.File.Text)+1) // by the offset of a token's end
	for _, prose := range slices.Concat(i.Outline.Comments, i.Outline.Docstrings) {
		for end := prose.Start + 1; end <= prose.End; end++ {
			isProse[end] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(i.Tokens), func(t score.Token) bool { return isProse[t.End] })
}
