package lesson

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"regexp"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/trace"
)

// A lesson looks at up to maxCalls calls for one that goes wrong, and follows each for maxSteps lines.
const maxCalls, maxSteps = 8, 200

// recordTrace takes the first call that differs from the fixed code's. With no such call, it takes the last.
func (r *recorder) recordTrace(ctx context.Context, diagnosis *diagnose.Ranking, fixed []byte, line int) error {
	if err := r.Harness.Edit(nil); err != nil {
		return err
	}
	last, err := r.follow(ctx, diagnosis, r.content, line, 0)
	if err != nil {
		r.remark("There is no trace: %v.", err)
		return ctx.Err()
	}
	r.Trace = r.shownTrace(last)
	if fixed == nil || !r.Harness.MayEdit() ||
		source.New("", fixed).LineCount() != source.New("", r.content).LineCount() {
		r.remark("No fix within the same lines is known, so no block of the trace is marked wrong.")
		return nil
	}
	for call := 1; call <= min(last.Calls, maxCalls); call++ {
		wrong, err := r.follow(ctx, diagnosis, r.content, line, call)
		if err != nil {
			return err
		}
		right, err := r.follow(ctx, diagnosis, fixed, line, call)
		if err != nil {
			break // the fixed code makes fewer calls
		}
		trace := r.shownTrace(wrong)
		trace.Wrong = divergenceOf(trace.Entries, r.shownTrace(right).Entries)
		if trace.Wrong != nil {
			r.Trace = trace
			return nil
		}
	}
	r.remark("The calls that were traced go the same way with the fix, so no block is marked wrong.")
	return ctx.Err()
}

// follow traces the innermost function with a name that holds a line.
func (r *recorder) follow(
	ctx context.Context,
	diagnosis *diagnose.Ranking,
	content []byte,
	line, call int,
) (*trace.Trace, error) {
	plugin := r.options.Scan.Plugins.ForFile(r.Subject.Path)
	file := source.New(r.Subject.Path, content)
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	edits := map[string][]byte{file.Path: content}
	if bytes.Equal(content, r.content) {
		edits = nil
	}
	if err == nil {
		err = r.Harness.Edit(edits)
	}
	if err != nil {
		return nil, err
	}
	for _, function := range slices.Backward(outline.Functions) {
		if function.Name != "" && file.LineAt(function.Start) <= line && line <= file.LineAt(function.End-1) {
			subject := trace.Subject{
				File:     file,
				Language: plugin.Manifest().Language,
				Outline:  outline,
				Function: function,
			}
			return trace.Follow(
				ctx,
				r.Harness,
				subject,
				subject.FailureAmong(diagnosis.Failures()),
				trace.Options{Call: call, Steps: maxSteps},
			)
		}
	}
	return nil, errors.New("the line is in no function")
}

var address = regexp.MustCompile(`0x[0-9a-fA-F]{5,}`)

// withoutAddresses leaves out what differs from run to run.
func withoutAddresses(text string) string { return address.ReplaceAllString(text, "0x…") }

func (r *recorder) shownTrace(traced *trace.Trace) *Trace {
	value := func(text string) string { return report.Plain(withoutAddresses(text)) }
	shown := &Trace{Test: traced.Test, Entries: traced.Entries}
	shown.Test.ID = value(traced.Test.ID)
	shown.Test.Assertion = value(traced.Test.Assertion)
	shown.Test.Message = r.message(traced.Test.Message)
	for i := range shown.Entries {
		e := &shown.Entries[i]
		e.Code = ""
		if e.Exit != nil {
			e.Exit = &trace.Exit{How: e.Exit.How, Value: value(e.Exit.Value)}
		}
		for j, v := range e.Variables {
			e.Variables[j] = trace.Variable{
				Name:    value(v.Name),
				Before:  value(v.Before),
				After:   value(v.After),
				Changed: v.Changed,
			}
		}
	}
	return shown
}

// divergenceOf finds the first block that leaves other values in two runs, or sends them to different lines.
func divergenceOf(wrong, right []trace.Entry) *Divergence {
	for i := range min(len(wrong), len(right)) {
		w, r := wrong[i], right[i]
		divergence := &Divergence{Number: w.Number, Should: r}
		if i+1 < min(len(wrong), len(right)) && wrong[i+1].Line != right[i+1].Line {
			divergence.Next = right[i+1].Line
		}
		endsAlike := w.Unfinished || r.Unfinished ||
			slices.Equal(w.Variables, r.Variables) && reflect.DeepEqual(w.Exit, r.Exit)
		if divergence.Next > 0 || !endsAlike {
			return divergence
		}
	}
	return nil
}
