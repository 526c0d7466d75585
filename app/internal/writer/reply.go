package writer

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"bugmap/app/internal/source"
)

// Fence opens and closes a block of code.
const Fence = "```"

var (
	// Some chat templates open the reasoning themselves, so that the reply has only its end.
	reasoning    = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)|^.*?</think>[ \t]*\r?\n`)
	singleNumber = regexp.MustCompile(`^(?:"\D*)?(\d{1,9})\D*$`)
	fencedCode   = regexp.MustCompile("(?s)```[^\n]*\n(.*?\n)[ \t]*```")
)

// Fenced gives code as a block of a prompt.
func Fenced(language, code string) string {
	return Fence + language + "\n" + strings.Trim(code, "\n") + "\n" + Fence + "\n"
}

// answer gives a reply without the reasoning that some models put before it.
func answer(reply string) string { return reasoning.ReplaceAllString(reply, "") }

// Objects gives the JSON objects of a reply that decode as a T, whether they stand in lines, lists, fences or prose.
func Objects[T any](reply string) (objects []T) {
	for rest := answer(reply); strings.Contains(rest, "{"); rest = rest[1:] {
		rest = rest[strings.IndexByte(rest, '{'):]
		var object T
		if json.NewDecoder(strings.NewReader(rest)).Decode(&object) == nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Number is a count from 1, which a writer may give as 2, "2" or "BLOCK-2". It is 0 if it is anything else.
type Number int

// UnmarshalJSON never fails.
func (n *Number) UnmarshalJSON(value []byte) error {
	if found := singleNumber.FindSubmatch(value); found != nil {
		number, _ := strconv.Atoi(string(found[1])) // nine digits fit
		*n = Number(number)
	}
	return nil
}

// HasCode reports whether a reply's first block of code is closed.
func HasCode(reply string) bool { return fencedCode.MatchString(answer(reply)) }

// Code gives a reply's code as whole lines. With no closed block, that is all but an opening fence.
func (r Reply) Code() string {
	code := source.Decode([]byte(r.Text))
	if r.Filled {
		return strings.TrimSuffix(code, "\n") + "\n"
	}
	code = answer(code)
	if block := fencedCode.FindStringSubmatch(code); block != nil {
		code = block[1]
	} else if _, opened, found := strings.Cut(code, Fence); found {
		_, code, _ = strings.Cut(opened, "\n")
	}
	return strings.TrimRight(strings.TrimLeft(code, "\n"), source.Whitespace) + "\n"
}

// Blocks gives Code, and then the code of each later block that is closed.
func (r Reply) Blocks() []string {
	blocks := []string{r.Code()}
	if r.Filled {
		return blocks
	}
	for i, block := range fencedCode.FindAllString(answer(source.Decode([]byte(r.Text+r.Rest))), -1) {
		if i > 0 {
			blocks = append(blocks, Reply{Text: block}.Code())
		}
	}
	return blocks
}
