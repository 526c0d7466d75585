package search

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// This file recognises the lines of a report that its writer did not choose: a form, versions and e-mail.

var (
	heading  = regexp.MustCompile(`^\s*#{1,6} `)
	boldLine = regexp.MustCompile(`^\s*\*\*[^*]+\*\*:?\s*$`)
	// formEntry is a tick box, or what a form puts in an empty field.
	formEntry = regexp.MustCompile(`^\s*([-*] \[[ xX]\]|_No response_)`)
	formWord  = regexp.MustCompile(`(?i)\b(describ|descrip|steps|reproduc|expect|actual|behavio|version|environment|` +
		`context|logs?\b|screenshot|check|summary|bug|issue|problem|feature|request|question|happen|search|prerequisite)`)
	// codeName is a name as no word of prose is written.
	codeName = regexp.MustCompile("`" + `|[a-z]_[a-z]|\w\(|\b[a-z]+[A-Z]`)

	traceHeading = regexp.MustCompile(`^\s*Traceback \(most recent call last\):?\s*$`)
)

// isFormLabel tells a form's first line from a title, which may be a heading or in bold too.
func isFormLabel(line string) bool {
	isLabel := heading.MatchString(line) && !strings.HasPrefix(line, "# ") || boldLine.MatchString(line)
	return (formEntry.MatchString(line) || isLabel && formWord.MatchString(line)) && !codeName.MatchString(line)
}

// isTemplate is for a line below the title.
func isTemplate(line string) bool {
	return isFormLabel(line) || heading.MatchString(line) && !codeName.MatchString(line)
}

var (
	// versionEntry is a name and a number, with no prose after them.
	versionEntry = regexp.MustCompile(`(?i)^[\s|*-]*[\w@/.-]+( \w+){0,2}\**(\s*(:|==|\|)\**\s*|\s+|[@-])` +
		`(v?\d+\.\d+[\w.+-]*|none|not installed)([\s|,]+\S*\d\S*)*[\s|,.]*([(\[].*)?$`)
	surelyVersion = regexp.MustCompile(`(?i)\d\.\d+\.\d|\bv\d|version|==\d`)
	// endsSentence matches a number after two words of which the second is not "version".
	endsSentence = regexp.MustCompile(`^\s*\w+ (?:[a-uw-z]\w*|\w+ \w+):? v?\d`)
)

// isVersion takes a line such as "total: 0.5" or "unknown protocol 1.2.0" for a version only in a list of them.
func isVersion(lines []string, index int) bool {
	isEntry := func(i int) bool { return i >= 0 && i < len(lines) && versionEntry.MatchString(lines[i]) }
	isSure := surelyVersion.MatchString(lines[index]) && !endsSentence.MatchString(lines[index])
	return isEntry(index) && (isSure || isEntry(index-1) || isEntry(index+1))
}

var (
	mailHeader = regexp.MustCompile(`(?i)^(from|to|b?cc|date|sent|subject|received|\w+(-\w+)+): `)
	// replyStart introduces a quoted e-mail.
	replyStart = regexp.MustCompile(`(?i)^On .*\d.* wrote:\s*$`)
)

const subjectHeader = "Subject: "

// withoutMail drops an e-mail's headers but for its subject, and the earlier messages that it quotes.
func withoutMail(lines []string) (kept []string) {
	isHeader := mailHeaders(lines)
	inQuote := false
	for i, line := range lines {
		inQuote = replyStart.MatchString(line) || inQuote && (strings.HasPrefix(line, ">") || source.IsBlank(line))
		subject, isSubject := strings.CutPrefix(line, subjectHeader)
		if !inQuote && (isSubject || !isHeader[i]) {
			kept = append(kept, subject)
		}
	}
	return kept
}

// mailHeaders marks each run of headers that has a subject or a sender's address. "Date: " may start a sentence too.
func mailHeaders(lines []string) []bool {
	provesMail := func(line string) bool {
		return strings.HasPrefix(line, subjectHeader) ||
			strings.HasPrefix(line, "From: ") && strings.Contains(line, "@")
	}
	isHeader := make([]bool, len(lines))
	for start := 0; start < len(lines); {
		end := start
		for end < len(lines) && (mailHeader.MatchString(lines[end]) || end > start && isFolded(lines[end])) {
			end++
		}
		if slices.ContainsFunc(lines[start:end], provesMail) {
			copy(isHeader[start:], slices.Repeat([]bool{true}, end-start))
		}
		start = end + 1
	}
	return isHeader
}

// isFolded reports whether a line goes on with the header above it.
func isFolded(line string) bool { return !source.IsBlank(line) && (line[0] == ' ' || line[0] == '\t') }
