package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
	"bugmap/model"
	"bugmap/plugins/sdk"
)

const (
	// longestFunction is the most bytes that are rewritten whole, and surroundings how many are shown beside them.
	longestFunction, surroundings = 6000, 1200
	gapMark                       = "<GAP>"
	fence                         = "```"
	role                          = "You are an expert programmer who fixes bugs. You answer with one block of code, and nothing else."
)

// question is one way to ask for one part of a file again.
type question struct {
	*diagnose.Site
	// span is whole lines: a function from its signature on, or else a statement.
	span     source.Span
	strategy Strategy
	// spec and failures may be empty.
	spec     string
	failures []diagnose.Failure
}

// linesOf gives a function's lines from the one that names it. Writers tend to leave out the decorators before that.
func linesOf(file *source.File, function sdk.Function) source.Span {
	start := function.Signature.Start
	naming := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(function.Name, "")) + `\s*[(<\[=]`)
	if at := naming.FindStringIndex(file.Slice(source.Span(function.Signature))); at != nil {
		start += at[0]
	}
	return file.LinesSpan(file.LineAt(start), file.LineAt(function.End-1))
}

func (q question) request() writer.Request {
	request, task := writer.Request{MaxTokens: q.span.Len()/2 + 200, ReplyStart: fence + q.Plugin.Manifest().Language + "\n"}, ""
	if q.strategy == Infill {
		request.Gap = &writer.Gap{Before: q.before(2 * surroundings), After: q.after(2 * surroundings)}
		task = fmt.Sprintf("A faulty statement was taken out of this code, at %s:\n%s%sWrite only the correct lines that go in place of %[1]s.",
			gapMark, q.block(request.Gap.Before+indentOf(q.File.Slice(q.span))+gapMark+"\n"+request.Gap.After), q.facts())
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
func (q question) resampling() (task, start string) {
	if before := q.before(surroundings); !source.IsBlank(before) {
		task = fmt.Sprintf("In %s, after this code:\n%s", q.File.Path, q.block(before))
	}
	head, described := q.head()
	// The newline is left to the model, as its tokens join one to the indentation that follows.
	start = strings.TrimSuffix(head, "\n")
	if len(q.failures) == 0 && (described || q.spec != "") {
		return task + fmt.Sprintf("This function needs a body:\n%s%sWrite the whole function.", q.block(head), q.facts()), start
	}
	return task + fmt.Sprintf("This function has a bug:\n%s%sWrite the whole function again, with the bug fixed.", q.block(q.File.Slice(q.span)), q.facts()), start
}

// head gives the lines of the function before its first statement, and whether a docstring or a comment describes it.
func (q question) head() (head string, described bool) {
	file, function := q.File, q.Function
	last := file.LineAt(function.Signature.End - 1)
	described = slices.ContainsFunc(slices.Concat(q.Outline.Comments, q.Outline.Docstrings), func(remark sdk.Span) bool {
		return file.LineAt(remark.End-1) == file.LineAt(function.Start)-1
	})
	for _, docstring := range q.Outline.Docstrings {
		if function.Holds(docstring) && docstring.Start >= function.Signature.End && file.LineAt(docstring.Start) <= last+1 {
			last, described = file.LineAt(docstring.End-1), true
		}
	}
	if last == file.LineAt(function.End-1) {
		return "", false
	}
	return file.Lines(file.LineAt(q.span.Start), last), described
}

func (q question) facts() string {
	var facts strings.Builder
	if q.spec != "" {
		fmt.Fprintf(&facts, "What it should do: %s\n", q.spec)
	}
	for _, failure := range q.failures {
		fmt.Fprintf(&facts, "The test %.200s %s", failure.ID, strings.ReplaceAll(string(failure.Outcome), "_", " "))
		if failure.Assertion != "" {
			fmt.Fprintf(&facts, " at `%.300s`", failure.Assertion)
		}
		fmt.Fprintf(&facts, ": %.400s\n", strings.TrimSpace(failure.Message))
	}
	return facts.String()
}

func (q question) block(code string) string {
	return fence + q.Plugin.Manifest().Language + "\n" + strings.Trim(code, "\n") + "\n" + fence + "\n"
}

// before gives the whole lines that fit in so many bytes before the span, and after those after it.
func (q question) before(most int) string {
	text := "\n" + q.File.Text[:q.span.Start]
	_, lines, _ := strings.Cut(text[max(len(text)-most, 0):], "\n")
	return lines
}

func (q question) after(most int) string {
	text := q.File.Text[q.span.End:min(q.span.End+most, len(q.File.Text))]
	return text[:strings.LastIndexByte(text, '\n')+1]
}
