package study

import (
	"context"
	"math"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// program is a bug that is laid out with all its tests. Its site has no function.
type program struct {
	*tested.Staged
	site diagnose.Site
	// own are the lines of the record's code, without its prefix and suffix.
	own Lines
	// testSeconds is what one test may take.
	testSeconds float64
	// passes remembers what the tests made of each program, by its hash.
	passes map[string]bool
}

func readProgram(ctx context.Context, staged *tested.Staged, code string, host *plugins.Host) (p *program, err error) {
	p = &program{
		Staged: staged,
		own:    Lines{staged.Offset + 1, staged.Offset + source.New("", []byte(code)).LineCount()},
		passes: map[string]bool{},
	}
	p.site.File = source.New(staged.Program, []byte(staged.Files[staged.Program]))
	p.site.Plugin = host.ForFile(staged.Program)
	p.site.Outline, err = p.site.Plugin.Outline(ctx, []byte(p.site.File.Text))
	return p, err
}

// time gives each test four times what the reference takes for all, and at least a second. It reports whether the
// tests pass with the fix. With no fix, the reference is the program itself, up to its first failure.
func (p *program) time(ctx context.Context, timeout float64) (isValid bool, err error) {
	reference, seconds := p.Fixed, 0.0
	if reference == "" {
		reference = p.site.File.Text
	}
	results, pass, err := p.Try(ctx, reference, sdk.Plan{StopAtFailure: true, TestSeconds: timeout})
	for _, result := range results {
		if result.Outcome != sdk.TimedOut {
			seconds += result.Seconds
		}
	}
	p.testSeconds = max(1, 4*seconds)
	return pass || p.Fixed == "" && len(results) > 0, err
}

func (p *program) try(ctx context.Context, text string) (pass bool, err error) {
	_, pass, err = p.Try(ctx, text, sdk.Plan{StopAtFailure: true, TestSeconds: p.testSeconds})
	return pass, err
}

// functions gives the lines of each outermost function of the record, from the one that names it.
func (p *program) functions() map[Lines]*sdk.Function {
	file := p.site.File
	outline := p.site.Outline
	functions := map[Lines]*sdk.Function{}
	for i, function := range outline.Functions {
		span := repair.LinesOf(file, function)
		lines := Lines{file.LineAt(span.Start), file.LineAt(span.End - 1)}
		if function.Name != "" && outline.FunctionOf(function.Span) < 0 && p.own.First <= lines.First &&
			lines.First <= p.own.Last {
			functions[lines] = &outline.Functions[i]
		}
	}
	return functions
}

// hottest gives the function that has the best score, the lines of code of its body, and those of them that have that
// score. Of equals it takes the entry point, and else the first. Lines with no score come last.
func (p *program) hottest(scores map[int]float64, entryPoint string) (function Lines, body, tied []int) {
	file := p.site.File
	best := math.Inf(-1)
	isEntry := false
	code := file.CodeLines(p.site.Outline)
	for lines, candidate := range p.functions() {
		own := []int{}
		highest := math.Inf(-1)
		for line := file.LineAt(candidate.Signature.End-1) + 1; line <= lines.Last; line++ {
			if score, scored := scores[line]; code[line] != "" &&
				(line < lines.Last || strings.Trim(code[line], "}); ") != "") {
				own = append(own, line)
				if scored {
					highest = max(highest, score)
				}
			}
		}
		if highest > best ||
			highest == best && body != nil && !isEntry &&
				(candidate.Name == entryPoint || lines.First < function.First) {
			function = lines
			body = own
			best = highest
			isEntry = candidate.Name == entryPoint
		}
	}
	return function, body, slices.DeleteFunc(slices.Clone(body), func(line int) bool {
		score, scored := scores[line]
		return !scored || score != best
	})
}

func (p *program) question(task Task, arm Arm, spec string) repair.Question {
	site := p.site
	site.Function = p.functions()[task.Function]
	q := repair.Question{Site: &site, Strategy: repair.Infill, Spec: spec}
	lines := task.Suspect
	switch arm {
	case Blind:
		q.Strategy, lines = repair.Resample, task.Function
	case Placebo:
		lines = task.Placebo
	}
	q.Span = site.File.LinesSpan(lines.First, lines.Last)
	return q
}
