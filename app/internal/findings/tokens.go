package findings

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// token is a word or a mark of punctuation. A run of them is the same however a formatter lays it out.
type token struct {
	text string
	line int
	// closed means that a comma or semicolon after it was left out.
	closed bool
}

var (
	tokenPattern    = regexp.MustCompile(`[\pL\pN_$]+|\S`)
	trailingComment = regexp.MustCompile(`\s(?://|#|/\*).*`)
)

func isOneOf(text, marks string) bool { return len(text) == 1 && strings.Contains(marks, text) }

// appendTokens adds a line. It makes quotes alike, and leaves out trailing commas, semicolons and continuation marks.
func appendTokens(tokens []token, code string, line int) []token {
	for _, text := range tokenPattern.FindAllString(strings.TrimSuffix(code, `\`), -1) {
		last := len(tokens) - 1
		switch {
		case text == "'":
			text = `"`
		case isOneOf(text, ")]}") && last > 0 && isOneOf(tokens[last].text, ",;"):
			tokens = dropLast(tokens)
		}
		tokens = append(tokens, token{text: text, line: line})
	}
	if len(tokens) > 1 && tokens[len(tokens)-1].text == ";" {
		tokens = dropLast(tokens)
	}
	return tokens
}

func dropLast(tokens []token) []token {
	tokens[len(tokens)-2].closed = true
	return tokens[:len(tokens)-1]
}

// tokenStreams gives a file's code as tokens. If parentheses seem to be there only to wrap an expression over several
// lines, a second stream leaves them out.
func tokenStreams(f *File) [][]token {
	code := f.structure().code
	streams := [][]token{tokensOf(code)}
	unwrapped := withoutWrappingParentheses(f.File, code)
	if !slices.Equal(code, unwrapped) {
		streams = append(streams, tokensOf(unwrapped))
	}
	return streams
}

func tokensOf(code []string) (tokens []token) {
	for line, text := range code {
		tokens = appendTokens(tokens, text, line)
	}
	return tokens
}

func withoutWrappingParentheses(file *source.File, code []string) []string {
	code = slices.Clone(code)
	for first := range code {
		if !strings.HasSuffix(code[first], " (") {
			continue
		}
		last := first + 1
		for last < len(code) && (code[last] == "" || file.Indent(last) > file.Indent(first)) {
			last++
		}
		if last < len(code) && slices.Contains([]string{")", "):", ");", "),"}, code[last]) {
			code[first] = strings.TrimSuffix(code[first], "(")
			code[last] = code[last][1:]
		}
	}
	return code
}

// findReformatted gives the lines of a function at which the tokens of a former line start.
func (f *File) findReformatted(function, code string) []position {
	for _, text := range []string{code, trailingComment.ReplaceAllString(code, "")} {
		wanted := appendTokens(nil, text, 0)
		if len(wanted) > 1 && wanted[len(wanted)-1].text == "," {
			wanted = dropLast(wanted)
		}
		for _, stream := range f.tokens() {
			found := f.findTokens(stream, wanted, function)
			if len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// findTokens prefers whole lines. A part of a line counts only if there is no other, as short runs are common.
func (f *File) findTokens(stream, wanted []token, function string) []position {
	var whole, partial []position
	names := f.structure().names
	for start := 0; len(wanted) > 0 && start+len(wanted) <= len(stream); start++ {
		end := start + len(wanted)
		isEqual := slices.EqualFunc(stream[start:end], wanted, func(a, b token) bool { return a.text == b.text })
		if !isEqual || !slices.Contains(names[stream[start].line], function) {
			continue
		}
		startsLine := start == 0 || stream[start-1].line < stream[start].line
		endsLine := end == len(stream) || stream[end].line > stream[end-1].line
		at := position{stream[start].line, function}
		switch {
		case startsLine && endsLine:
			whole = append(whole, at)
		case (startsLine || couldBreakAfter(stream[start-1], wanted)) && (endsLine || couldBreakBefore(stream[end], wanted)):
			partial = append(partial, at)
		}
	}
	if len(whole) == 0 && len(partial) == 1 {
		return partial
	}
	return whole
}

const operators = ".+-*/%&|?:<>="

func startsWithOperator(line []token) bool {
	return isOneOf(line[0].text, operators) || line[0].text == "and" || line[0].text == "or"
}

// depthOf is how many more brackets a line opens than it closes.
func depthOf(line []token) (depth int) {
	for _, t := range line {
		if isOneOf(t.text, "([{") {
			depth++
		} else if isOneOf(t.text, ")]}") {
			depth--
		}
	}
	return depth
}

// couldBreakAfter tells a line that was joined to the one before it from one that had code put in front.
func couldBreakAfter(before token, line []token) bool {
	return isOneOf(before.text, "([{},;:") || startsWithOperator(line) || depthOf(line) < 0
}

// couldBreakBefore tells a line that was joined to the next from one that had code added to its end.
func couldBreakBefore(after token, line []token) bool {
	last := line[len(line)-1]
	if last.closed {
		return isOneOf(after.text, ")]},;")
	}
	isUnfinished := depthOf(line) > 0 || isOneOf(last.text, operators+"{") || last.text == "and" || last.text == "or"
	return isUnfinished || startsWithOperator(line) || isOneOf(after.text, ")]};{")
}
