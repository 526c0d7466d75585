package search

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// issue is a bug report, divided by what its text is. Each field is a list of lines.
type issue struct {
	// title is the first line. code has samples and output, and trace the lines that name a place in a file.
	title, prose, code, trace []string
	// quoted has what stands between backticks in the title and the prose.
	quoted []string
}

var (
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
	htmlTag     = regexp.MustCompile(`(?i)</?(details|summary|img|br|p|pre|code|b|a)\b[^>]*>`)
	link        = regexp.MustCompile(`https?://[^\s)>\]]+`)
	// linkedFile is the end of a link to a source file, with any line.
	linkedFile = regexp.MustCompile(`/(?:blob|blame|tree|src)/[^/]+/(\S+)`)
	fence      = regexp.MustCompile("^\\s*(```|~~~)[^`]*$")
	inlineCode = regexp.MustCompile("`+([^`]+)`+")
	prompt     = regexp.MustCompile(`^\s*(>>>|\.\.\.|In \[\d+\]:|\$) `)

	// templateLine is a heading, a line in bold, a tick box, or what a form puts in an empty field.
	templateLine = regexp.MustCompile(
		`^\s*(#{1,6} [^` + "`" + `_(]*$|\*\*[^*` + "`" + `]+\*\*:?\s*$|[-*] \[[ xX]\]|_No response_)`,
	)
	versionLine = regexp.MustCompile(
		`(?i)^[\s|*-]*[\w@/.-]+( \w+){0,2}\**(\s*(:|==|\|)\**\s*|\s+|[@-])(v?\d+\.\d+[\w.+-]*|none\s*$|not installed)[^(=]{0,40}$`,
	)
	mailHeader = regexp.MustCompile(`(?i)^(from|to|cc|date|sent|reply-to|message-id|content-type|mime-version): `)
	// replyStart introduces a quoted e-mail.
	replyStart = regexp.MustCompile(`(?i)^On .*\d.* wrote:\s*$`)
	// place is a file's name before a line's number, as traces and compilers write it.
	place = regexp.MustCompile(`\w\.[A-Za-z]{1,4}(", line \d|:\d| in \S+\()`)
)

// parseIssue leaves out what tells nothing of the code: the template, versions, links and quoted e-mail.
func parseIssue(text string) *issue {
	text = htmlTag.ReplaceAllString(htmlComment.ReplaceAllString(text, ""), " ")
	text = link.ReplaceAllStringFunc(text, keepLinkedFile)
	parsed := &issue{}
	isFenced := false
	for _, line := range withoutMail(strings.Split(text, "\n")) {
		switch {
		case fence.MatchString(line):
			isFenced = !isFenced
		case !source.Identifier.MatchString(line):
		case parsed.title == nil && !isFenced && !isFormField(line):
			parsed.title = []string{line}
			parsed.addQuoted(line)
		case place.MatchString(line):
			parsed.trace = append(parsed.trace, line)
		case versionLine.MatchString(line):
		case isFenced || prompt.MatchString(line) || strings.HasPrefix(line, "    ") || line[0] == '\t':
			parsed.code = append(parsed.code, line)
		case !templateLine.MatchString(line):
			parsed.prose = append(parsed.prose, line)
			parsed.addQuoted(line)
		}
	}
	return parsed
}

// isFormField tells a template's heading from a title, which may be a heading of the first level.
func isFormField(line string) bool {
	return templateLine.MatchString(line) && !strings.HasPrefix(line, "# ")
}

func keepLinkedFile(address string) string {
	if found := linkedFile.FindStringSubmatch(address); found != nil {
		return found[1]
	}
	return ""
}

// withoutMail drops an e-mail's headers but for its subject, and the earlier messages that it quotes.
func withoutMail(lines []string) (kept []string) {
	inQuote := false
	for _, line := range lines {
		inQuote = replyStart.MatchString(line) || inQuote && (strings.HasPrefix(line, ">") || source.IsBlank(line))
		if !inQuote && !mailHeader.MatchString(line) {
			kept = append(kept, strings.TrimPrefix(line, "Subject: "))
		}
	}
	return kept
}

func (i *issue) addQuoted(line string) {
	for _, found := range inlineCode.FindAllStringSubmatch(line, -1) {
		i.quoted = append(i.quoted, found[1])
	}
}

func (i *issue) lines() []string { return slices.Concat(i.title, i.prose, i.code, i.trace) }
