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
	role = "You are an expert programmer who debugs a function by checking a run of it, block by block."
	// tokensPerVerdict leaves room for two sentences. longestShown is the most bytes of a function that a prompt has.
	tokensPerVerdict, longestShown = 70, 6000
)

// Judge has a writer give its verdicts on the kept entries, in one request, and returns the tokens that it wrote.
// Spec, which may be empty, says what the function should do.
func (t *Trace) Judge(ctx context.Context, w writer.Writer, spec string, progress func(done, total int)) (tokens int, err error) {
	kept := t.Kept()
	if len(kept) == 0 {
		return 0, nil
	}
	replies, err := w.Write(ctx, writer.Request{
		Messages:   []model.Message{{Role: "system", Content: role}, {Role: "user", Content: t.question(kept, spec)}},
		ReplyStart: fmt.Sprintf(`{"block": %d, "correct":`, kept[0].Number), Seeds: []uint64{0}, MaxTokens: tokensPerVerdict * len(kept),
		Stream: func(_ int, text string) bool {
			verdicts := readVerdicts(text)
			progress(min(len(verdicts), len(kept)), len(kept))
			return slices.ContainsFunc(kept, func(e *Entry) bool { return verdicts[e.Number] == nil })
		},
	})
	if err != nil {
		return 0, err
	}
	verdicts, missing := readVerdicts(replies[0].Text), 0
	for _, entry := range kept {
		if entry.Verdict = verdicts[entry.Number]; entry.Verdict == nil {
			missing++
		}
	}
	if t.Writer = w.Name(); len(kept) < len(t.Entries) {
		t.Notes = append(t.Notes, fmt.Sprintf("The writer was shown the first and the last %d of %d entries.", len(kept)/2, len(t.Entries)))
	}
	if missing > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("For %d of the %d entries that it was shown, the writer gave no verdict that could be read.", missing, len(kept)))
	}
	return replies[0].Tokens, nil
}

func (t *Trace) question(kept []*Entry, spec string) string {
	var out strings.Builder
	code := t.subject.File.Lines(t.Line, t.EndLine)
	if len(code) > longestShown {
		t.Notes = append(t.Notes, fmt.Sprintf("The function is over %d bytes, so the writer was shown only the blocks that ran.", longestShown))
		fmt.Fprintf(&out, "The function %s has a bug.\n", t.Function)
	} else {
		fmt.Fprintf(&out, "This function has a bug:\n%s", writer.Fenced(t.subject.Language, code))
	}
	if spec != "" {
		fmt.Fprintf(&out, "What it should do: %s\n", spec)
	}
	fmt.Fprintf(&out, "%s%s\nThis is how it ran:\n", t.Test.Sentence(), t.Ending())
	for i, entry := range kept {
		if i > 0 && entry.Number > kept[i-1].Number+1 {
			fmt.Fprintf(&out, "(%d blocks are left out)\n", entry.Number-kept[i-1].Number-1)
		}
		out.WriteString(entry.Account())
	}
	out.WriteString("\nFor each block, write one line of JSON with the keys \"block\" (its number), \"correct\" (true or false) and " +
		"\"explanation\" (one short sentence on that block alone).")
	return out.String()
}

// Sentence tells a writer how the test failed.
func (t Test) Sentence() string {
	if t.ID == "" {
		return fmt.Sprintf("It does not build or load: %.800s\n", strings.TrimSpace(t.Message))
	}
	at := ""
	if t.Assertion != "" {
		at = fmt.Sprintf(" at `%.300s`", t.Assertion)
	}
	return fmt.Sprintf("The test %.200s %s%s: %.400s\n", t.ID, t.Outcome, at, strings.TrimSpace(t.Message))
}

// Ending tells a writer what came of the call, as an assertion's message often does not.
func (t *Trace) Ending() string {
	if t.Exit == nil {
		return ""
	}
	return "The function " + t.Exit.words() + ".\n"
}

// Account tells a writer of an entry: the state before it, its code, and what it changed.
func (e *Entry) Account() string {
	var before, after []string
	for _, v := range e.Variables {
		if v.Before != "" {
			before = append(before, v.Name+"="+v.Before)
		}
		if v.Changed {
			after = append(after, v.Name+"="+v.After)
		}
	}
	account := fmt.Sprintf("[Block %d]\n# before: %s\n%s", e.Number, abridge(strings.Join(before, ", ")), e.Code)
	if len(after) > 0 {
		account += "# after: " + abridge(strings.Join(after, ", ")) + "\n"
	}
	if e.Exit != nil {
		account += "# it " + abridge(e.Exit.words()) + "\n"
	}
	return account
}

// readVerdicts gives the first verdict on each entry, by its number. What does not say true or false is no verdict.
func readVerdicts(reply string) map[int]*score.Verdict {
	verdicts := map[int]*score.Verdict{}
	for _, said := range writer.Objects[struct {
		Block       writer.Number
		Correct     any
		Explanation string
	}](reply) {
		number, word := int(said.Block), strings.ToLower(fmt.Sprint(said.Correct))
		if number > 0 && verdicts[number] == nil && (word == "true" || word == "false") {
			verdicts[number] = &score.Verdict{Correct: word == "true", Explanation: strings.TrimSpace(said.Explanation)}
		}
	}
	return verdicts
}

// Opinions gives the writer's judgements, in the order in which the lines ran, and the file that they are of.
func (t *Trace) Opinions() (path string, opinions []diagnose.Opinion) {
	for _, entry := range t.Entries {
		if entry.Verdict != nil {
			opinions = append(opinions, diagnose.Opinion{First: entry.Line, Last: entry.EndLine, Verdict: *entry.Verdict})
		}
	}
	return t.subject.File.Path, opinions
}
