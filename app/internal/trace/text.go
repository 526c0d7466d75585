package trace

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/report"
	"bugmap/plugins/sdk"
)

// WriteText writes the kept entries, with long values abridged, or else all as it was recorded.
func (t *Trace) WriteText(w io.Writer, terminal report.Terminal, all bool) error {
	s := textPrinter{Terminal: terminal, margin: len(strconv.Itoa(t.EndLine)) + 2, value: abridge, all: all}
	s.lastValues = map[string]string{}
	shown := t.Kept()
	if all {
		s.value = func(text string) string { return text }
		shown = nil
		for i := range t.Entries {
			shown = append(shown, &t.Entries[i])
		}
	}
	message, _, _ := strings.Cut(strings.TrimSpace(t.Test.Message), "\n")
	s.Heading(&s.out, fmt.Sprint(t.Test.ID, " ", t.Test.Outcome), message)
	if t.Test.Assertion != "" {
		fmt.Fprintf(&s.out, "  %s\n", s.Faint(t.Test.Assertion))
	}
	s.Heading(
		&s.out,
		fmt.Sprintf("%s:%d", t.Path, t.Line),
		fmt.Sprintf("%s, call %d of %d, by %s", t.Function, t.Call, t.Calls, t.Granularity),
	)
	for i, entry := range shown {
		if i > 0 && entry.Number > shown[i-1].Number+1 {
			fmt.Fprintf(
				&s.out,
				"\n%s\n",
				s.Faint(
					"… "+english.Plural(
						entry.Number-shown[i-1].Number-1,
						"entry",
						"entries",
					)+" left out: --all shows them",
				),
			)
		}
		s.entry(entry)
	}
	s.out.WriteString("\n")
	if t.Exit != nil {
		fmt.Fprintln(&s.out, s.Strong(t.Function+" "+s.value(t.Exit.describe())))
	}
	for _, note := range t.Notes {
		fmt.Fprintln(&s.out, report.Plain(note))
	}
	legend := "A * marks what changed. A … marks a cut, which may hide a change."
	if t.Writer != "" {
		legend += " The judgements come from " + t.Writer + ", and may be wrong."
	}
	fmt.Fprintln(&s.out, s.Faint(legend))
	_, err := io.WriteString(w, s.out.String())
	return err
}

// textPrinter formats a trace for a terminal. margin is the width of the line numbers.
type textPrinter struct {
	report.Terminal
	out    strings.Builder
	margin int
	value  func(string) string
	// Unless all is set, an object is not shown whole again while it has the value that lastValues has under its name.
	all        bool
	lastValues map[string]string
}

func (s *textPrinter) entry(e *Entry) {
	heading := fmt.Sprintf("#%d", e.Number)
	if e.Depth > 0 {
		heading += fmt.Sprintf(", %s deep", english.Plural(e.Depth, "call", ""))
	}
	fmt.Fprintf(&s.out, "\n%s\n", s.Strong(heading))
	for i, line := range strings.Split(strings.TrimSuffix(e.Code, "\n"), "\n") {
		fmt.Fprintf(&s.out, "%s %s\n", s.Faint(fmt.Sprintf("%*d │", s.margin, e.Line+i)), report.Plain(line))
	}
	for _, v := range e.Variables {
		s.variable(v)
	}
	if e.Exit != nil {
		s.remark("↳", s.Strong(s.value(e.Exit.describe())))
	} else if e.Unfinished {
		s.remark("↳", "its end was not seen")
	}
	if v := e.Verdict; v != nil && v.Correct {
		s.remark("✓", s.Faint("judged right: "+v.Explanation))
	} else if v != nil {
		s.remark("✗", s.Strong("judged wrong: ")+report.Plain(v.Explanation))
	}
}

func (s *textPrinter) variable(v Variable) {
	_, isObject := parseObject(v.Before)
	isBrief := isObject && !s.all
	isKnown := s.lastValues[v.Name] == v.Before
	s.lastValues[v.Name] = v.After
	changes := []Variable{v}
	if isBrief && v.Changed {
		changes = changedFields(v)
	}
	showsFields := len(changes) == 0 || changes[0].Name != v.Name
	if (!v.Changed || showsFields) && (!isBrief || !isKnown) {
		s.remark("", s.Faint(v.Name+" = "+s.value(v.Before)))
	}
	for _, change := range changes {
		if change.Changed && change.Before == "" {
			s.remark("*", s.Strong(change.Name+" = "+s.value(change.After)))
		} else if change.Changed {
			before, after := change.Before, change.After
			if !s.all {
				before, after = nearChange(before, after)
			}
			s.remark("*", s.Strong(change.Name+" = "+s.value(before)+" → "+s.value(after)))
		}
	}
}

func (s *textPrinter) remark(mark, text string) {
	fmt.Fprintf(&s.out, "%*s %s\n", s.margin+2, mark, text)
}

func (e Exit) describe() string {
	verb := map[sdk.Event]string{sdk.Returned: "returns", sdk.Thrown: "throws", sdk.Yielded: "yields"}[e.How]
	return strings.TrimSpace(verb + " " + e.Value)
}
