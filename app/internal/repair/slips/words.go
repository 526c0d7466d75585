package slips

import "strings"

const (
	blanks        = " \t\r\n"
	operatorBytes = "+-*/%<>=!&|^"
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || isDigit(c) || 'a' <= c|32 && c|32 <= 'z'
}

func isName(token string) bool { return token != "" && isWordByte(token[0]) && !isDigit(token[0]) }

func inOneToken(left, right byte) bool {
	return isWordByte(left) && isWordByte(right) ||
		strings.IndexByte(operatorBytes, left) >= 0 && strings.IndexByte(operatorBytes, right) >= 0 &&
			(right != '-' || left == '-')
}

// firstToken gives the word, operator or other symbol that text begins with, and what follows it.
func firstToken(text string) (token, rest string) {
	text = strings.TrimLeft(text, blanks)
	end := min(1, len(text))
	for end < len(text) && inOneToken(text[end-1], text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func lastToken(text string) (token, rest string) {
	text = strings.TrimRight(text, blanks)
	start := max(0, len(text)-1)
	for start > 0 && inOneToken(text[start-1], text[start]) {
		start--
	}
	return text[start:], text[:start]
}

// shape hides the names and numbers of a text, but for 0 and 1, and keeps its first few tokens.
func shape(text string) string {
	const maxTokens = 5
	var shaped strings.Builder
	for range maxTokens {
		var token string
		token, text = firstToken(text)
		switch {
		case isName(token):
			token = "a"
		case token != "" && isDigit(token[0]) && token != "0" && token != "1":
			token = "9"
		}
		shaped.WriteString(token)
	}
	if text != "" {
		shaped.WriteByte('~')
	}
	return shaped.String()
}

// uses counts where phrase stands in text as whole tokens, and gives the offset of the last.
func uses(text, phrase string) (count, last int) {
	for at := 0; phrase != ""; at++ {
		found := strings.Index(text[at:], phrase)
		if found < 0 {
			break
		}
		at += found
		end := at + len(phrase)
		if at > 0 && inOneToken(text[at-1], phrase[0]) || end < len(text) && inOneToken(text[end-1], text[end]) {
			continue
		}
		count++
		last = at
	}
	return count, last
}

// likeness is the share, in quarters, of the longer text that the two have in common at their ends.
func likeness(a, b string) int {
	shorter := min(len(a), len(b))
	head := 0
	tail := 0
	for head < shorter && a[head]|32 == b[head]|32 {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail]|32 == b[len(b)-1-tail]|32 {
		tail++
	}
	return 4 * (head + tail) / max(len(a), len(b), 1)
}
