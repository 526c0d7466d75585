package gotest

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
)

// exits is what the tracer must know of a file, and cannot learn from its binary.
type exits struct {
	// Yields has the arguments of each call of a function named yield, by line. Only that custom marks an iterator.
	Yields map[int][][]string `json:"yields"`
	// Returns has the results of each return statement that starts a line.
	Returns map[int][]string `json:"returns"`
	// Closers are the lines that start with a closing brace, but for those that call the function literal which ends there.
	Closers []int `json:"closers"`
}

func findExits(source []byte) exits {
	found := exits{map[int][][]string{}, map[int][]string{}, []int{}}
	all := slices.Collect(words(source, 0))
	for i := 1; i+1 < len(all); i++ {
		previous, w, next := all[i-1], all[i], all[i+1]
		switch line := w.at.line(); {
		case w.kind == token.IDENT && w.text == "yield" && next.kind == token.LPAREN && previous.kind != token.PERIOD:
			found.Yields[line] = append(found.Yields[line], expressions(all[i+2:], w.depth+1))
		case w.kind == token.RETURN && previous.at.line() < line:
			found.Returns[line] = expressions(all[i+1:], w.depth)
		case w.kind == token.RBRACE && previous.at.line() < line && next.kind != token.LPAREN:
			found.Closers = append(found.Closers, line)
		}
	}
	return found
}

// expressions splits the list at the start of the words, which ends with its statement or its brackets.
func expressions(following []word, depth int) []string {
	found := []string{}
	var expression []string
	for _, w := range following {
		if w.depth > depth || w.depth == depth && w.kind != token.COMMA && w.kind != token.SEMICOLON {
			expression = append(expression, cmp.Or(w.text, w.kind.String()))
			continue
		}
		if expression != nil {
			found = append(found, strings.Join(expression, " "))
			expression = nil
		}
		if w.depth < depth || w.kind == token.SEMICOLON {
			break
		}
	}
	return found
}
