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
	// length is that of all the lines.
	length int
}

var (
	fence      = regexp.MustCompile("^\\s*(```|~~~)[^`]*$")
	inlineCode = regexp.MustCompile("`+([^`]+)`+")
	prompt     = regexp.MustCompile(`^\s*(>>>|\.\.\.|In \[\d+\]:|\$) `)
	// place is a file's name before a line's number, as traces and compilers write it.
	place = regexp.MustCompile(`\w\.[A-Za-z]{1,4}(", line \d|:\d| in \S+\()`)
)

// parseIssue leaves out what tells nothing of the code: the template, versions, links and quoted e-mail.
func parseIssue(text string) *issue {
	lines := withoutMail(strings.Split(plainText(text), "\n"))
	parsed := &issue{}
	isFenced := false
	for i, line := range lines {
		switch {
		case fence.MatchString(line):
			isFenced = !isFenced
		case !source.Identifier.MatchString(line) || traceHeading.MatchString(line):
		case parsed.title == nil && !isFenced && !isFormLabel(line):
			parsed.title = []string{line}
			parsed.addQuoted(line)
		case place.MatchString(line):
			parsed.trace = append(parsed.trace, line)
		case isVersion(lines, i):
		case isFenced || prompt.MatchString(line) || strings.HasPrefix(line, "    ") || line[0] == '\t':
			parsed.code = append(parsed.code, line)
		case !isTemplate(line):
			parsed.prose = append(parsed.prose, line)
			parsed.addQuoted(line)
		}
	}
	for _, line := range parsed.lines() {
		parsed.length += len(strings.TrimSpace(line))
	}
	return parsed
}

func (i *issue) addQuoted(line string) {
	for _, found := range inlineCode.FindAllStringSubmatch(line, -1) {
		i.quoted = append(i.quoted, found[1])
	}
}

func (i *issue) lines() []string { return slices.Concat(i.title, i.prose, i.code, i.trace) }

// shareOf gives the part of the report that one of its lines is, by length.
func (i *issue) shareOf(line string) float64 {
	return min(float64(len(strings.TrimSpace(line)))/float64(i.length), 1)
}
