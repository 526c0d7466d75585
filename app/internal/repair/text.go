package repair

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/report"
)

// WriteText writes each patch as a diff under its verdict. Shown gives a path as the user would type it.
func (p *Proposal) WriteText(w io.Writer, t report.Terminal, shown func(string) string) error {
	var out strings.Builder
	p.Tests.WriteResults(&out, t)
	for i, found := range p.Patches {
		t.Heading(
			&out,
			fmt.Sprintf("#%d %s:%d%s", i+1, shown(found.Path), found.Line, found.Suffix()),
			found.Summary()+found.Origin.suffix(),
		)
		if found.Warning != "" {
			fmt.Fprintln(
				&out,
				t.Strong("Warning: "+found.Warning+". Such a patch often passes the tests and is still wrong."),
			)
		}
		if found.Likelihood() != "" {
			fmt.Fprintln(&out, found.Likelihood())
		}
		found.writeChange(&out, t)
	}
	p.Tests.WriteNotes(&out, t)
	switch {
	case len(p.Patches) == 0:
	case p.Patches[0].Verdict == PassesAll:
		out.WriteString("Passing is not proof: read a patch before you keep it.\n")
	case p.Patches[0].Verdict == PassesSome:
		out.WriteString("No edit passed every test. These may still point at the fault.\n")
	default:
		out.WriteString(
			"No test has run these. They are only what the model finds more natural, and in working code most " +
				"are wrong.\n",
		)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// String gives three lines that are safe to show, or "" for nil.
func (e *Example) String() string {
	if e == nil {
		return ""
	}
	return fmt.Sprintf(
		"Beyond the tests: %s\n  before: %s\n  after:  %s",
		report.Plain(e.Call),
		report.Plain(e.Before),
		report.Plain(e.After),
	)
}

// String gives a sentence, or "" for nil.
func (a *Alike) String() string {
	if a == nil {
		return ""
	}
	return fmt.Sprintf("It does the same as #%d on all %d inputs that were tried.", a.Patch, a.Inputs)
}

// writeChange folds a patch that behaves as an earlier one does to its changed lines.
func (p Patch) writeChange(out *strings.Builder, t report.Terminal) {
	if p.Alike != nil {
		for line := range strings.SplitSeq(p.ChangedLines()+"\n"+p.Alike.String(), "\n") {
			fmt.Fprintln(out, t.Faint(line))
		}
		out.WriteString("\n")
		return
	}
	t.Diff(out, p.Diff)
	if p.Example != nil {
		fmt.Fprint(out, p.Example.String(), "\n\n")
	}
}

func (o Origin) suffix() string {
	return "; " + map[Origin]string{FromRevert: "a revert", FromEdit: "a small edit", FromWriter: "by the writer"}[o]
}

// Summary gives the verdict with its counts.
func (p Patch) Summary() string {
	check := p.Check
	switch {
	case check == nil:
		return string(p.Verdict)
	case p.Verdict == PassesAll && len(check.Unrelated) > 0:
		return fmt.Sprintf(
			"%s (%d), apart from %d that fail without it too: %s",
			p.Verdict,
			check.Passed,
			len(check.Unrelated),
			some(check.Unrelated),
		)
	case p.Verdict == PassesAll:
		return fmt.Sprintf("%s (%d)", p.Verdict, check.Passed)
	}
	summary := fmt.Sprintf(
		"%s: fixes %d of %s",
		p.Verdict,
		check.Fixed,
		english.Plural(check.Fixed+len(check.Failing), "failing test", ""),
	)
	if len(check.Broken) > 0 {
		summary += ", and breaks " + some(check.Broken)
	}
	return summary
}

// ChangedLines gives the lines of the diff that it takes out and puts in.
func (p Patch) ChangedLines() string {
	_, hunks, _ := strings.Cut(p.Diff, "\n@@")
	lines := strings.Split(hunks, "\n")
	return strings.Join(
		slices.DeleteFunc(
			lines,
			func(line string) bool { return !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "+") },
		),
		"\n",
	)
}

func some(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
}

// WritePatch writes a patch as git apply takes it, in the project's root.
func (p Patch) WritePatch(w io.Writer) error {
	if bytes.ContainsRune(p.Before, 0) {
		return fmt.Errorf("%s is in UTF-16, which git takes for binary: use --apply", p.Path)
	}
	_, err := io.WriteString(w, patch.Unified(p.Path, p.Before, p.After))
	return err
}
