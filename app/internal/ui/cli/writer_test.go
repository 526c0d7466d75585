package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
	"bugmap/model"
)

const (
	// shelf lacks a whole statement, which no small edit could make up.
	shelf = `class Shelf:
    @staticmethod
    def label(title):
        """The title in capitals, with dashes for spaces."""
        # Labels are printed.
        text = title.upper()
        return text
`
	shelfTests = "from shelf import Shelf\ndef test_one(): assert Shelf.label('a') == 'A'\ndef test_two():\n    assert Shelf.label('a b') == 'A-B'\n"
)

// scripted serves the replies in turn, and keeps the prompts. A reply that ends in ... is cut off.
func scripted(t *testing.T, replies ...string) (address string, prompts *[]string) {
	t.Helper()
	prompts = new([]string)
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []model.Message }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Error(err)
		}
		reply, finish := replies[min(len(*prompts), len(replies)-1)], "stop"
		if *prompts = append(*prompts, request.Messages[1].Content); strings.HasSuffix(reply, "...") {
			finish = "length"
		}
		content, _ := json.Marshal(reply)
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":%q}]}\n\n", content, finish)
	}))
	t.Cleanup(mock.Close)
	return mock.URL, prompts
}

func fixWith(t *testing.T, address string, args ...string) (outcome, repair.Proposal) {
	t.Helper()
	return fixTested(
		t,
		append([]string{"--model", tiny, "--edits", "none", "--writer", address, "--writer-model", "m"}, args...)...)
}

func TestAWritersRepliesAreSiftedAndThePassingOneIsShrunk(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll(shelf, "\n", "\r\n")
	enterTested(t, map[string]string{"shelf.py": saved, "test_shelf.py": shelfTests})
	address, prompts := scripted(
		t,
		"```python\ndef label(title):\n    text = title.upper()\n\n    return text  # as it was\n```",
		"```python\ndef label(title):\n    return title...",
		"```python\ndef label(title):\n    return title.upper(\n```",
		"I cannot help with that.",
		"def label(title):\n    return title",
		"```\ndef label(title):\n    return title  # again\n```",
		"<think>```\nno\n```</think>Here:\r\n```py\r\nimport os\r\nclass Shelf:\r\n    def label(title):\r\n        '''Reworded.'''\r\n        text = title.upper()\r\n"+
			"        return '-'.join(text.split())\r\nprint(Shelf.label('x'))\r\n```\r\nDone.",
	)
	o, proposal := fixWith(t, address, "--samples", "7", "--apply", "--spec", "Make slugs.")
	if got, want := tree(t)["shelf.py"], strings.Replace(
		saved,
		"return text",
		"return '-'.join(text.split())",
		1,
	); got != want ||
		proposal.Patches[0].Kind != "resample" {
		t.Fatalf("got %q after %+v", got, o)
	}
	if w := proposal.Written; w.Replies != 7 || w.Unchanged != 1 || w.CutOff != 1 || w.Unparsed != 2 ||
		w.Duplicates != 1 ||
		w.Checked != 2 {
		t.Errorf("%+v", w)
	}
	withFacts, without := (*prompts)[0], (*prompts)[4]
	if !strings.Contains(withFacts, "`assert Shelf.label('a b') == 'A-B'`") ||
		!strings.Contains(withFacts, "return text") ||
		strings.Contains(without, "A-B") ||
		strings.Contains(without, "return text") ||
		!strings.Contains(without, "Make slugs.") ||
		!strings.Contains(o.stderr, "sent to "+address) {
		t.Errorf("%s\n\n%s\n\n%s", withFacts, without, o.stderr)
	}
}

func TestAWriterFillsAGap(t *testing.T) {
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": gradeTests})
	address, prompts := scripted(t, "```python\nif score in range(50, 101):\n```")
	o, proposal := fixWith(t, address, "--strategy", "infill")
	if o.exit != exitDone || !strings.Contains(proposal.Patches[0].Diff, "+    if score in range(50, 101):\n") ||
		!strings.Contains(
			(*prompts)[len(*prompts)-1],
			"def grade(score):\n```\nAnd this comes after them:\n```python\n        return",
		) {
		t.Errorf("%+v\n%q", o, *prompts)
	}
}

func TestAWriterIsNotAskedWhenAnEditIsProbablyTheFix(t *testing.T) {
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": gradeTests})
	address, prompts := scripted(t, "")
	if o, proposal := fixWith(t, address, "--edits", "auto"); o.exit != exitDone || proposal.Written != nil ||
		len(*prompts) > 0 {
		t.Errorf("%+v", o)
	}
}

func TestALocalWriterFillsInTheMiddleOrSaysThatItCannotChat(t *testing.T) {
	enterTested(t, map[string]string{"shelf.py": shelf, "test_shelf.py": shelfTests})
	flags := []string{"--model", tiny, "--edits", "none", "--samples", "2", "--strategy", "infill", "--writer"}
	if o, proposal := fixTested(
		t,
		append(flags, filepath.Join(tiny, "../qwen2.gguf"))...); o.exit != exitUnmet || proposal.Written.Replies != 2 ||
		proposal.Written.Tokens == 0 {
		t.Errorf("%+v", o)
	}
	if o, _ := fixTested(t, append(flags, tiny)...); o.exit != exitFailed ||
		!strings.Contains(o.stderr, "instruction-tuned") {
		t.Errorf("%+v", o)
	}
}

func TestAWritersFlagsNeedAWriter(t *testing.T) {
	enter(t, nil)
	if o := run(t, "fix", "--spec", "Sort."); o.exit != exitFailed ||
		!strings.Contains(o.stderr, "--spec needs --writer") {
		t.Errorf("%+v", o)
	}
}
