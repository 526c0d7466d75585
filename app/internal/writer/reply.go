package writer

import (
	"regexp"
	"strings"

	"bugmap/app/internal/source"
)

// Fence opens and closes a block of code.
const Fence = "```"

var (
	thoughts   = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)`)
	fencedCode = regexp.MustCompile("(?s)```[^\n]*\n(.*?\n)[ \t]*```")
)

// Fenced gives code as a block of a prompt.
func Fenced(language, code string) string {
	return Fence + language + "\n" + strings.Trim(code, "\n") + "\n" + Fence + "\n"
}

// Answer gives a reply without the reasoning that some models put before it.
func Answer(reply string) string { return thoughts.ReplaceAllString(reply, "") }

// HasCode reports whether a reply's first block of code is closed.
func HasCode(reply string) bool { return fencedCode.MatchString(Answer(reply)) }

// Code gives a reply's code as whole lines. With no closed block, that is all but an opening fence.
func (r Reply) Code() string {
	code := source.Decode([]byte(r.Text))
	if r.Filled {
		return strings.TrimSuffix(code, "\n") + "\n"
	}
	code = Answer(code)
	if block := fencedCode.FindStringSubmatch(code); block != nil {
		code = block[1]
	} else if _, opened, found := strings.Cut(code, Fence); found {
		_, code, _ = strings.Cut(opened, "\n")
	}
	return strings.TrimRight(strings.TrimLeft(code, "\n"), source.Whitespace) + "\n"
}
