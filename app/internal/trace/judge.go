package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/score"
	"bugmap/app/internal/writer"
	"bugmap/model"
)

const (
	systemPrompt = "You are an expert programmer who debugs a function by checking a run of it, block by block."
	// tokensPerJudgement leaves room for two sentences.
	tokensPerJudgement = 70
	// maxFunctionBytes is the size in bytes of the largest function that is included in a prompt.
	maxFunctionBytes = 6000
)

// Judge asks a writer to judge the kept entries, in one request, and returns how many tokens it wrote.
// Spec, which may be empty, says what the function should do.
func (t *Trace) Judge(
	ctx context.Context,
	w writer.Writer,
	spec string,
	progress func(done, total int),
) (tokens int, err error) {
	kept := t.Kept()
	if len(kept) == 0 {
		return 0, nil
	}
	replies, err := w.Write(ctx, writer.Request{
		Messages: []model.Message{
			{Role: "system", Content: systemPrompt},
			{Role: "user", Content: t.prompt(kept, spec)},
		},
		ReplyStart: fmt.Sprintf(
			`{"block": %d, "correct":`,
			kept[0].Number,
		),
		Seeds:     []uint64{0},
		MaxTokens: tokensPerJudgement * len(kept),
		Stream: func(_ int, text string) bool {
			judgements := parseJudgements(text)
			progress(min(len(judgements), len(kept)), len(kept))
			return slices.ContainsFunc(kept, func(e *Entry) bool { return judgements[e.Number] == nil })
		},
	})
	if err != nil {
		return 0, err
	}
	judgements := parseJudgements(replies[0].Text)
	missing := 0
	for _, entry := range kept {
		entry.Verdict = judgements[entry.Number]
		if entry.Verdict == nil {
			missing++
		}
	}
	t.Writer = w.Name()
	if len(kept) < len(t.Entries) {
		t.Notes = append(
			t.Notes,
			fmt.Sprintf("The writer was shown the first and the last %d of %d entries.", len(kept)/2, len(t.Entries)),
		)
	}
	if missing > 0 {
		t.Notes = append(
			t.Notes,
			fmt.Sprintf(
				"For %d of the %d entries that it was shown, the writer gave no readable judgement.",
				missing,
				len(kept),
			),
		)
	}
	return replies[0].Tokens, nil
}

func (t *Trace) prompt(kept []*Entry, spec string) string {
	var out strings.Builder
	code := t.subject.File.Lines(t.Line, t.EndLine)
	if len(code) > maxFunctionBytes {
		t.Notes = append(
			t.Notes,
			fmt.Sprintf(
				"The function is over %d bytes, so the writer was shown only the blocks that ran.",
				maxFunctionBytes,
			),
		)
		fmt.Fprintf(&out, "The function %s has a bug.\n", t.Function)
	} else {
		fmt.Fprintf(&out, "This function has a bug:\n%s", writer.Fenced(t.subject.Language, code))
	}
	if spec != "" {
		fmt.Fprintf(&out, "What it should do: %s\n", spec)
	}
	fmt.Fprintf(&out, "%s%s\nThis is how it ran:\n", t.Test.Describe(), t.DescribeExit())
	for i, entry := range kept {
		if i > 0 && entry.Number > kept[i-1].Number+1 {
			fmt.Fprintf(&out, "(%d blocks are left out)\n", entry.Number-kept[i-1].Number-1)
		}
		out.WriteString(entry.Describe())
	}
	out.WriteString("\nFor each block, write one line of JSON with the keys \"block\" (its number), " +
		"\"correct\" (true or false) and \"explanation\" (one short sentence on that block alone).")
	return out.String()
}

// Describe tells a writer how the test failed.
func (t Test) Describe() string {
	if t.ID == "" {
		return fmt.Sprintf("It does not build or load: %.800s\n", strings.TrimSpace(t.Message))
	}
	at := ""
	if t.Assertion != "" {
		at = fmt.Sprintf(" at `%.300s`", t.Assertion)
	}
	return fmt.Sprintf("The test %.200s %s%s: %.400s\n", t.ID, t.Outcome, at, strings.TrimSpace(t.Message))
}

// DescribeExit tells a writer how the call ended, as an assertion's message often does not.
func (t *Trace) DescribeExit() string {
	if t.Exit == nil {
		return ""
	}
	return "The function " + t.Exit.describe() + ".\n"
}

// Describe tells a writer about an entry: the state before it, its code, and what it changed.
func (e *Entry) Describe() string {
	var before, after []string
	for _, v := range e.Variables {
		if v.Before != "" {
			before = append(before, v.Name+"="+v.Before)
		}
		if v.Changed {
			after = append(after, v.Name+"="+v.After)
		}
	}
	description := fmt.Sprintf("[Block %d]\n# before: %s\n%s", e.Number, abridge(strings.Join(before, ", ")), e.Code)
	if len(after) > 0 {
		description += "# after: " + abridge(strings.Join(after, ", ")) + "\n"
	}
	if e.Exit != nil {
		description += "# it " + abridge(e.Exit.describe()) + "\n"
	}
	return description
}

// parseJudgements gives the first judgement of each entry, by its number. It ignores any that is not true or false.
func parseJudgements(reply string) map[int]*score.Judgement {
	judgements := map[int]*score.Judgement{}
	for _, parsed := range writer.Objects[struct {
		Block       writer.Number
		Correct     any
		Explanation string
	}](reply) {
		number := int(parsed.Block)
		word := strings.ToLower(fmt.Sprint(parsed.Correct))
		if number > 0 && judgements[number] == nil && (word == "true" || word == "false") {
			judgements[number] = &score.Judgement{
				Correct:     word == "true",
				Explanation: strings.TrimSpace(parsed.Explanation),
			}
		}
	}
	return judgements
}

// Judgements gives the traced file and the writer's judgements, in the order in which the lines ran.
func (t *Trace) Judgements() (path string, judged []diagnose.Opinion) {
	for _, entry := range t.Entries {
		if entry.Verdict != nil {
			judged = append(judged, diagnose.Opinion{First: entry.Line, Last: entry.EndLine, Judgement: *entry.Verdict})
		}
	}
	return t.subject.File.Path, judged
}
