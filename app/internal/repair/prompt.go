package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/app/internal/trace"
	"bugmap/app/internal/writer"
	"bugmap/model"
	"bugmap/plugins/sdk"
)

const (
	// longestFunction is the most bytes that are rewritten whole, and surroundings how many are shown beside them.
	longestFunction, surroundings = 6000, 1200
	role                          = "You are an expert programmer who fixes bugs. You answer with one block of " +
		"code, and nothing else."
)

// Question is one way to ask for one part of a file again.
type Question struct {
	*diagnose.Site
	// Span is whole lines: for Infill any, and else a function from its signature on.
	Span     source.Span
	Strategy Strategy
	// Spec, failures and findings, which come of a trace, may be empty.
	Spec     string
	failures []diagnose.Failure
	findings string
}

// LinesOf gives a function's lines from the one that names it. Writers tend to leave out the decorators before that.
func LinesOf(file *source.File, function sdk.Function) source.Span {
	start := function.Signature.Start
	naming := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(function.Name, "")) + `\s*[(<\[=]`)
	if at := naming.FindStringIndex(file.Slice(source.Span(function.Signature))); at != nil {
		start += at[0]
	}
	return file.LinesSpan(file.LineAt(start), file.LineAt(function.End-1))
}

// CodeRequest samples one block of code as the placebo study does. It lacks its messages and seeds.
func CodeRequest(language string, maxTokens int) writer.Request {
	return writer.Request{
		ReplyStart: writer.Fence + language + "\n", MaxTokens: maxTokens, Temperature: 0.8, TopP: 0.95,
		Stream: func(_ int, text string) bool { return !writer.HasCode(text) },
	}
}

// Request lacks only its seeds.
func (q Question) Request() writer.Request {
	request, task := CodeRequest(q.Plugin.Manifest().Language, q.Span.Len()/2+200), ""
	if q.Strategy == Infill {
		request.Gap = &writer.Gap{Before: q.before(2 * surroundings), After: q.after(2 * surroundings)}
		// The gap has no mark, as small models copy one.
		task = fmt.Sprintf(
			"Faulty lines were taken out of some code. This comes before them:\n%sAnd this comes after "+
				"them:\n%s%sWrite the correct lines that go between the two.",
			q.block(request.Gap.Before),
			q.block(request.Gap.After),
			q.facts(),
		)
		request.ReplyStart += q.lead()
		request.Stream = func(_ int, text string) bool {
			_, isOver := q.fillingIn(text)
			return !isOver && !writer.HasCode(text)
		}
	} else {
		var start string
		task, start = q.resampling()
		request.ReplyStart += start
	}
	request.Messages = []model.Message{{Role: "system", Content: role}, {Role: "user", Content: task}}
	return request
}

// resampling gives the task, and how the function starts. Small models copy a bug that they are shown, so with no
// facts to go by, a function whose purpose is written down is asked for without its body.
func (q Question) resampling() (task, start string) {
	if before := q.before(surroundings); !source.IsBlank(before) {
		task = fmt.Sprintf("In %s, after this code:\n%s", q.File.Path, q.block(before))
	}
	head, described := q.head()
	// The newline is left to the model, as its tokens join one to the indentation that follows.
	start = strings.TrimSuffix(head, "\n")
	if len(q.failures) == 0 && (described || q.Spec != "") {
		return task + fmt.Sprintf(
			"This function needs a body:\n%s%sWrite the whole function.",
			q.block(head),
			q.facts(),
		), start
	}
	return task + fmt.Sprintf(
		"This function has a bug:\n%s%sWrite the whole function again, with the bug fixed.",
		q.block(q.File.Slice(q.Span)),
		q.facts(),
	), start
}

// head gives the lines of the function before its first statement, and whether a docstring or a comment describes it.
func (q Question) head() (head string, described bool) {
	file, function := q.File, q.Function
	last := file.LineAt(function.Signature.End - 1)
	described = slices.ContainsFunc(
		slices.Concat(q.Outline.Comments, q.Outline.Docstrings),
		func(remark sdk.Span) bool {
			return file.LineAt(remark.End-1) == file.LineAt(function.Start)-1
		},
	)
	for _, docstring := range q.Outline.Docstrings {
		if function.Holds(docstring) && docstring.Start >= function.Signature.End &&
			file.LineAt(docstring.Start) <= last+1 {
			last, described = file.LineAt(docstring.End-1), true
		}
	}
	if last == file.LineAt(function.End-1) {
		return "", false
	}
	return file.Lines(file.LineAt(q.Span.Start), last), described
}

func (q Question) facts() string {
	var facts strings.Builder
	if q.Spec != "" {
		fmt.Fprintf(&facts, "What it should do: %s\n", q.Spec)
	}
	for _, failure := range q.failures {
		facts.WriteString(trace.TestOf(failure).Describe())
	}
	return facts.String() + q.findings
}

func (q Question) block(code string) string {
	return writer.Fenced(q.Plugin.Manifest().Language, code)
}

// before gives the whole lines that fit in so many bytes before the span, and after those after it.
func (q Question) before(most int) string {
	text := "\n" + q.File.Text[:q.Span.Start]
	_, lines, _ := strings.Cut(text[max(len(text)-most, 0):], "\n")
	return lines
}

func (q Question) after(most int) string {
	text := q.File.Text[q.Span.End:min(q.Span.End+most, len(q.File.Text))]
	return text[:strings.LastIndexByte(text, '\n')+1]
}
