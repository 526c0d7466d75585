package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
	"bugmap/model"
	"bugmap/model/tensor"
	"bugmap/plugins/sdk"
)

// A prompt shows at most passageLines lines and passageBytes bytes, and asks for maxNamed lines.
const (
	passageLines = 150
	passageBytes = 8000
	maxNamed     = 3
)

// passage is lines that a writer is asked about at once.
type passage struct {
	first, last int
	function    string
}

// Prompt is the scan that asks a writer for the faulty lines of each function. It ranks lines, and caches nothing.
// If ctx ends first, the report lists the unfinished files as not reached.
func Prompt(ctx context.Context, listing project.Listing, options Options) (*report.Report, error) {
	s := &scan{
		Options: options,
		noticed: map[string]bool{},
		builder: report.NewBuilder(options.Top, options.ContextLines),
	}
	s.builder.Skip(listing.Skipped...)
	for i, location := range listing.Files {
		f := s.read(&job{location: location})
		if f == nil {
			continue
		}
		scored, err := s.ask(ctx, f, func(share float64) {
			s.Progress(int64(1000*(float64(i)+share)), 1000*int64(len(listing.Files)))
		})
		switch {
		case ctx.Err() != nil:
			s.skip(f.job, source.Skip{Path: location.Path, Reason: source.NotReached})
		case err != nil:
			return nil, err
		default:
			s.finish(f, scored)
		}
	}
	return s.builder.Report(report.Method{
		Model: s.Writer.Name(), Device: tensor.Info{Kind: "writer"},
		Ranking: score.Prompt, Context: string(FunctionContext), Unit: sdk.ByLine, Reduction: sdk.Sum,
	}), nil
}

func (s *scan) ask(ctx context.Context, f *openFile, progress func(share float64)) (scored report.Scored, err error) {
	if err := cmp.Or(ctx.Err(), s.outline(ctx, f)); err != nil {
		return scored, err
	}
	scored.File = f.entry
	code := f.file.CodeLines(f.outline)
	unanswered := false
	for _, p := range passagesOf(f.file, f.outline, code) {
		progress(float64(p.first-1) / float64(f.file.LineCount()))
		replies, err := s.Writer.Write(ctx, p.request(f.file, f.entry.Language))
		if err != nil {
			return scored, err
		}
		named := p.linesIn(replies[0].Text, code)
		for line := p.first; line <= p.last; line++ {
			if code[line] != "" {
				scored.Lines = append(
					scored.Lines,
					score.Line{Line: line, Score: scoreOfRank(slices.Index(named, line))},
				)
			}
		}
		scored.Tokens += replies[0].Tokens
		if len(named) > 0 {
			scored.Findings = append(
				scored.Findings,
				score.Unit{Line: score.Line{Line: named[0], Score: 1}, EndLine: named[0], Function: p.function},
			)
		}
		unanswered = unanswered || len(named) == 0
	}
	if unanswered {
		scored.Notes = append(scored.Notes, "for some of its code the writer named no line, or none that could be read")
	}
	return scored, nil
}

// scoreOfRank is 1 for the line that is named first, a half for the next, and 0 for one that is not named.
func scoreOfRank(index int) float64 {
	if index < 0 {
		return 0
	}
	return 1 / float64(index+1)
}

// passagesOf cuts a file at the ends of its outermost functions, and wherever a passage is full.
func passagesOf(file *source.File, outline *sdk.Outline, code []string) (passages []passage) {
	owners := slices.Repeat([]int{-1}, len(code))
	for index, function := range slices.Backward(outline.Functions) {
		lines := linesOf(file, function.Span)
		for line := lines.first; line <= lines.last && !isShortLambda(function, lines); line++ {
			owners[line] = index
		}
	}
	for line := 1; line < len(code); line++ {
		if code[line] == "" {
			continue
		}
		if n := len(passages) - 1; n >= 0 && owners[passages[n].first] == owners[line] &&
			line-passages[n].first < passageLines && file.LinesSpan(passages[n].first, line).Len() <= passageBytes {
			passages[n].last = line
			continue
		}
		p := passage{first: line, last: line}
		if owners[line] >= 0 {
			p.function = QualifiedName(outline.Functions[owners[line]])
		}
		passages = append(passages, p)
	}
	return passages
}

// request numbers the lines from 1, as small numbers are fewer tokens.
func (p passage) request(file *source.File, language string) writer.Request {
	var numbered strings.Builder
	for line := p.first; line <= p.last; line++ {
		fmt.Fprintf(&numbered, "%d: %s\n", line-p.first+1, file.Line(line))
	}
	const template = "This code has a bug. Its lines are numbered.\n%s" +
		"Which statement is wrong? Name up to %d, the likeliest first. For each, write one line of JSON " +
		`with the keys "why" (a few words), "code" (the faulty line, copied as it is) and "line" (its number).`
	task := fmt.Sprintf(template, writer.Fenced(language, numbered.String()), maxNamed)
	return writer.Request{
		Messages: []model.Message{
			{Role: "system", Content: "You are an expert programmer who finds bugs."},
			{Role: "user", Content: task},
		},
		ReplyStart: `{"why": "`,
		Seeds:      []uint64{0},
		MaxTokens:  80 * maxNamed,
		Stream:     func(_ int, text string) bool { return len(writer.Objects[namedLine](text)) < maxNamed },
	}
}

// namedLine is one line of a writer's reply. The prompt asks for a reason and a quote before the number, because a
// small model that is asked only for numbers counts 1, 2, 3.
type namedLine struct {
	Code string
	Line writer.Number
}

// linesIn gives the lines of code that a reply names, in its order. Where quote and number differ, the quote counts.
func (p passage) linesIn(reply string, code []string) (named []int) {
	withoutSpaces := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for _, a := range writer.Objects[namedLine](reply) {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(a.Code), "\n")
		quotes := func(line string) bool {
			return firstLine != "" && strings.Contains(withoutSpaces(line), withoutSpaces(firstLine))
		}
		line := p.first + int(a.Line) - 1
		isNumbered := a.Line > 0 && line <= p.last && code[line] != ""
		quoted := slices.IndexFunc(code[p.first:p.last+1], quotes)
		if quoted >= 0 &&
			(!isNumbered || !quotes(code[line])) {
			line = p.first + quoted
		} else if !isNumbered {
			continue
		}
		if !slices.Contains(named, line) {
			named = append(named, line)
		}
	}
	return named
}
