package trace

import (
	"slices"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// Entry is one run of a block, a line or the function.
type Entry struct {
	// Number counts from 1. Depth is 0 except in recursive calls.
	Number int `json:"number"`
	Depth  int `json:"depth"`
	// Line and EndLine are those that ran.
	Line      int        `json:"line"`
	EndLine   int        `json:"end_line"`
	Code      string     `json:"code"`
	Variables []Variable `json:"variables"`
	Exit      *Exit      `json:"exit,omitempty"`
	// Unfinished means that its end was not seen, so no variable has an After.
	Unfinished bool             `json:"unfinished,omitempty"`
	Verdict    *score.Judgement `json:"verdict,omitempty"`
}

// Variable has an empty Before or After where it had no value.
type Variable struct {
	Name    string `json:"name"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
	Changed bool   `json:"changed,omitempty"`
}

// Exit is a return, a throw or a yield.
type Exit struct {
	How   sdk.Event `json:"how"`
	Value string    `json:"value,omitempty"`
}

// running is the entry that a call is in, and the statement that it last reached.
type running struct{ entry, statement int }

// gather joins steps into entries. Debuggers stop several times in some statements, and on lines that hold none.
func (t *Trace) gather(subject Subject, steps []sdk.Step) {
	statements := subject.statements()
	calls := map[int]running{}
	t.Entries = []Entry{}
	for _, step := range steps {
		now, isRunning := calls[step.Depth]
		if step.Event != sdk.AtLine {
			exit := &Exit{step.Event, step.Value}
			if step.Depth == 0 && step.Event != sdk.Yielded {
				t.Exit = exit
			}
			// A statement that yields again, as `yield from` does, gets another entry.
			if at := statementAt(statements, step.Line); !isRunning && step.Event == sdk.Yielded && at >= 0 {
				now.entry = len(t.Entries)
				isRunning = true
				t.Entries = append(t.Entries, newEntry(now.entry+1, statements[at].first, step))
				t.Entries[now.entry].EndLine = statements[at].last
			}
			if isRunning {
				t.Entries[now.entry].finish(step.Variables, exit)
				delete(calls, step.Depth)
			}
			continue
		}
		next := statementAt(statements, step.Line)
		if next < 0 {
			continue
		}
		if !isRunning || !t.Granularity.joins(statements, now.statement, next) {
			if isRunning {
				t.Entries[now.entry].finish(step.Variables, nil)
			}
			now.entry = len(t.Entries)
			t.Entries = append(t.Entries, newEntry(now.entry+1, statements[next].first, step))
		}
		entry := &t.Entries[now.entry]
		entry.EndLine = max(entry.EndLine, statements[next].last)
		calls[step.Depth] = running{now.entry, next}
	}
	for i := range t.Entries {
		entry := &t.Entries[i]
		if t.Granularity == ByFunction {
			entry.Line = t.Line
			entry.EndLine = t.EndLine
		}
		entry.Code = subject.File.Lines(entry.Line, entry.EndLine)
		entry.Variables = slices.DeleteFunc(entry.Variables, func(v Variable) bool {
			return strings.HasSuffix(v.Name, sdk.OuterMark) && !v.Changed
		})
	}
}

// joins reports whether an entry goes on from one statement to the next that ran.
func (g Granularity) joins(statements []statement, from, to int) bool {
	return g == ByFunction || from == to || g == ByBlock && to > from && statements[from].block == statements[to].block
}

func newEntry(number, line int, step sdk.Step) Entry {
	entry := Entry{Number: number, Depth: step.Depth, Line: line, Variables: []Variable{}, Unfinished: true}
	for _, v := range step.Variables {
		entry.Variables = append(entry.Variables, Variable{Name: v.Name, Before: v.Value})
	}
	return entry
}

// finish gives the variables their new values. One that has only gone out of scope has not changed.
func (e *Entry) finish(variables []sdk.Variable, exit *Exit) {
	e.Exit = exit
	e.Unfinished = false
	for _, v := range variables {
		i := slices.IndexFunc(e.Variables, func(known Variable) bool { return known.Name == v.Name })
		if i < 0 {
			i = len(e.Variables)
			e.Variables = append(e.Variables, Variable{Name: v.Name})
		}
		e.Variables[i].After = v.Value
		e.Variables[i].Changed = v.Value != e.Variables[i].Before
	}
}
