package report

import (
	"bufio"
	"fmt"
	"strings"

	"bugmap/app/internal/project"
)

// fenceFor gives more backticks than any run in the text, and no fewer than least.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence
}

// CodeSpan makes a code span: the one place where no renderer finds markup, a link or a mention.
func CodeSpan(text string) string {
	text = Plain(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CodeBlock fences lines that have been made [Plain].
func CodeBlock(lines string) string {
	fence := fenceFor(lines, 3)
	return fence + "\n" + lines + "\n" + fence + "\n"
}

func (r *Report) writeMarkdown(out *bufio.Writer) {
	fmt.Fprintf(out, "# bugmap report\n\n")
	for _, fact := range r.facts() {
		fmt.Fprintf(out, "- **%s:** %s\n", fact.Name, CodeSpan(oneLine(fact.Value)))
	}
	fmt.Fprintf(out, "\nA high rank does not prove a bug. In working code, most hot lines are fine.\n\n## Findings\n")
	if len(r.Findings) == 0 {
		fmt.Fprintf(out, "\nNo findings are listed.\n")
	}
	for _, f := range r.Findings {
		f.writeMarkdown(out)
	}

	section := func(title string, length int, item func(int) string) {
		if length > 0 {
			fmt.Fprintf(out, "\n## %s\n\n", title)
		}
		for i := range length {
			fmt.Fprintf(out, "- %s\n", item(i))
		}
	}
	a := r.Audit
	section("Suppressed", len(a.Suppressed), func(i int) string {
		return CodeSpan(a.Suppressed[i].Place().String()) + ": " + strings.Join(a.Suppressed[i].markdownRemarks(), "; ")
	})
	section("Fixed since the baseline", len(a.Fixed()), func(i int) string { return decisionInMarkdown(a.Fixed()[i]) })
	section("Lapsed decisions", len(a.Lapsed), func(i int) string { return decisionInMarkdown(a.Lapsed[i]) })
	noted := r.notedFiles()
	section("Scored another way", len(noted), func(i int) string {
		return CodeSpan(noted[i].Path) + ": " + CodeSpan(strings.Join(noted[i].Notes, "; "))
	})
	section("Skipped", len(r.Skipped), func(i int) string {
		return CodeSpan(r.Skipped[i].Path) + ": " + CodeSpan(r.Skipped[i].Note())
	})
}

func (r *Report) notedFiles() (noted []File) {
	for _, file := range r.Files {
		if len(file.Notes) > 0 {
			noted = append(noted, file)
		}
	}
	return noted
}

func (f Finding) markdownRemarks() []string {
	remarks := f.remarks()
	for i, remark := range remarks {
		label, text, _ := strings.Cut(remark, ": ")
		remarks[i] = label + ": " + CodeSpan(text)
	}
	return remarks
}

func (f Finding) writeMarkdown(out *bufio.Writer) {
	why := f.why()
	if f.Tests != nil { // it quotes the source
		why = CodeSpan(why)
	}
	fmt.Fprintf(out, "\n### #%d %s\n\n- %s\n", f.Rank, CodeSpan(f.Place().String()), why)
	for _, remark := range f.markdownRemarks() {
		fmt.Fprintf(out, "- %s\n", remark)
	}
	var code strings.Builder
	width := len(fmt.Sprint(f.excerptStart + len(f.excerpt) - 1))
	for i, text := range f.excerpt {
		line, mark := f.excerptStart+i, " "
		if line >= f.Line.Line && line <= f.EndLine {
			mark = ">"
		}
		fmt.Fprintln(&code, strings.TrimRight(fmt.Sprintf("%s %*d | %s", mark, width, line, Plain(text)), " "))
	}
	fence := fenceFor(code.String(), 3)
	fmt.Fprintf(out, "\n%stext\n%s%s\n", fence, &code, fence)
}

func decisionInMarkdown(d project.Decision) string {
	text := CodeSpan(d.Path+inFunction(d.Function)) + ": " + CodeSpan(d.Code)
	for _, remark := range (Finding{Review: Review{Verdict: d.Verdict, Comment: d.Comment}}).markdownRemarks() {
		text += "; " + remark
	}
	return text
}
