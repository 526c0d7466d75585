package lesson

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/model/tensor"
	"bugmap/plugins/sdk"
	"bugmap/probe"
)

// maxLines is how many a lesson shows of a file.
const maxLines = 120

// Reader gives the part of a case that needs no test.
type Reader struct {
	engine *engine.Engine
	scan   scan.Options
	// trained and untrained are probe files.
	trained, untrained []byte
}

// NewReader takes an engine with a probe.
func NewReader(ctx context.Context, eng *engine.Engine, scoring scan.Options) (r *Reader, err error) {
	if eng.Probe() == nil || eng.Probe().Design.Portable {
		return nil, errors.New("lessons need a model with a probe of its own: use the default one, or name a --probe")
	}
	r = &Reader{engine: eng, scan: scoring}
	if r.trained, err = eng.Probe().Encode(); err != nil {
		return nil, err
	}
	untrained := eng.Probe().Clone()
	untrained.Forget(probe.BAP)
	err = eng.WithTrainingDevice(ctx, 1, func(device tensor.Device, layers probe.Layers) error {
		_, err := untrained.Train(ctx, device, layers, probe.BAP, probe.Training{Seed: 1})
		return err
	})
	if err == nil {
		r.untrained, err = untrained.Encode()
	}
	return r, err
}

func (r *Reader) inspect(
	ctx context.Context,
	location source.Location,
	method score.Method,
	wanted func(int) bool,
) (*scan.Inspection, error) {
	options := r.scan
	options.Method, options.Wanted = method, wanted
	return scan.Inspect(ctx, r.engine, location, options)
}

// Read scores the lines around one that is in focus.
func (r *Reader) Read(ctx context.Context, location source.Location, focus int) (_ *Case, err error) {
	file, outline, err := r.outline(ctx, location)
	if err != nil {
		return nil, err
	}
	code := file.CodeLines(outline)
	if focus >= len(code) || code[focus] == "" {
		return nil, fmt.Errorf("%s has no code on line %d", location.Path, focus)
	}
	c := &Case{Path: report.Plain(location.Path), Focus: focusAt(file, outline, focus)}
	first, last := shownOf(file, c.Focus, focus)
	c.Focus.First, c.Focus.Last = max(c.Focus.First, first), min(c.Focus.Last, last)
	if last-first+1 < file.LineCount() {
		c.Remarks = append(
			c.Remarks,
			fmt.Sprintf("Only lines %d to %d of %s are shown, and ranks are among those.", first, last, c.Path),
		)
	}
	isShown := func(line int) bool { return first <= line && line <= last }

	seen := map[Method]*scan.Inspection{}
	for _, method := range []score.Method{score.Surprisal, score.BAP, score.Head, score.Fused} {
		if seen[Method(method)], err = r.inspect(ctx, location, method, isShown); err != nil {
			return nil, err
		}
	}
	if seen[Untrained], err = r.inspectUntrained(ctx, location, isShown); err != nil {
		return nil, err
	}
	for number := first; number <= last; number++ {
		line := Line{Number: number, Pieces: r.piecesOf(seen[Method(score.BAP)], seen[Untrained], number)}
		if code[number] != "" {
			line.Scores = map[Method]float64{Longest: lengthOf(file, outline, code, number)}
			for method, inspection := range seen {
				scored, _ := inspection.Scored.Line(number)
				line.Scores[method] = roundToFourDigits(scored.Score)
			}
		}
		c.Lines = append(c.Lines, line)
	}
	return c, nil
}

func (r *Reader) outline(ctx context.Context, location source.Location) (*source.File, *sdk.Outline, error) {
	file, skip := location.Read()
	plugin := r.scan.Plugins.ForFile(location.Path)
	if file == nil {
		return nil, nil, scan.Skipped{Skip: skip}
	} else if plugin == nil {
		return nil, nil, fmt.Errorf("no plugin knows the language of %s", location.Path)
	}
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	return file, outline, err
}

func (r *Reader) inspectUntrained(
	ctx context.Context,
	location source.Location,
	wanted func(int) bool,
) (*scan.Inspection, error) {
	name := r.engine.ProbeName()
	if err := r.engine.UseProbe(ctx, string(Untrained), r.untrained); err != nil {
		return nil, err
	}
	inspection, err := r.inspect(ctx, location, score.BAP, wanted)
	return inspection, errors.Join(err, r.engine.UseProbe(ctx, name, r.trained))
}

// functionAt gives the outermost function that holds a line, as the reader's windows do.
func functionAt(file *source.File, outline *sdk.Outline, line int) (sdk.Function, bool) {
	for _, function := range outline.Functions {
		if file.LineAt(function.Start) <= line && line <= file.LineAt(function.End-1) {
			return function, true
		}
	}
	return sdk.Function{}, false
}

func focusAt(file *source.File, outline *sdk.Outline, line int) Focus {
	if function, found := functionAt(file, outline, line); found {
		return Focus{
			report.Plain(scan.QualifiedName(function)),
			file.LineAt(function.Start),
			file.LineAt(function.End - 1),
		}
	}
	return Focus{First: line, Last: line}
}

// shownOf counts from the focus's start where it can, so that the faulty line is not always in the middle.
func shownOf(file *source.File, focus Focus, line int) (first, last int) {
	first = max(min(focus.First-maxLines/4, file.LineCount()-maxLines+1), line-maxLines+10, 1)
	return first, min(first+maxLines-1, file.LineCount())
}

// lengthOf is the baseline of `bugmap eval`: words and symbols, but none for a function's first line.
func lengthOf(file *source.File, outline *sdk.Outline, code []string, line int) float64 {
	if function, found := functionAt(file, outline, line); found && file.LineAt(function.Signature.Start) == line {
		return 0
	}
	return float64(len(corpus.Words(code[line])))
}

// piecesOf cuts a line at its tokens. A token belongs to the line of its first non-space character, and takes along any
// that go on with one character.
func (r *Reader) piecesOf(trained, untrained *scan.Inspection, line int) []Piece {
	text := trained.File.Text
	span := trained.File.LineSpan(line)
	pieces := []Piece{}
	done := span.Start
	end := span.End - 1
	add := func(upTo int, token *Token) {
		for upTo < end && !utf8.RuneStart(text[upTo]) {
			upTo++
		}
		if upTo > done {
			pieces = append(pieces, Piece{plainKeepingTabs(text[done:upTo]), token})
			done = upTo
		}
	}
	from, _ := slices.BinarySearchFunc(
		trained.Tokens,
		span.Start,
		func(t score.Token, start int) int { return t.End - 1 - start },
	)
	for i := from; i < len(trained.Tokens) && trained.Tokens[i].Start < end; i++ {
		t := trained.Tokens[i]
		if t.Line == 0 || source.IsBlank(text[max(t.Start, span.Start):min(t.End, end)]) {
			continue
		}
		add(t.Start, nil)
		add(min(t.End, end), &Token{
			Surprisal: roundToFourDigits(float64(t.Surprisal)),
			Expected:  report.Plain(r.engine.TokenText(t.Expected)),
			Chance:    roundToFourDigits(math.Exp(float64(t.ExpectedLogProb))),
			Attention: roundToFourDigits(float64(t.Heat.BAP)),
			Untrained: roundToFourDigits(float64(untrained.Tokens[i].Heat.BAP)),
		})
	}
	add(end, nil)
	return pieces
}

func plainKeepingTabs(text string) string {
	parts := strings.Split(text, "\t")
	for i, part := range parts {
		parts[i] = report.Plain(part)
	}
	return strings.Join(parts, "\t")
}

// roundToFourDigits keeps four digits.
func roundToFourDigits(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64) // it reads what it wrote
	return rounded
}
