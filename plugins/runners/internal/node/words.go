package node

import "strings"

// splitScript splits a package.json script into the commands that && joins. A command that needs a shell for more
// than quotes and globs is given as one word, which names no tool.
func splitScript(script string) (commands [][]string) {
	var (
		words          []string
		word           strings.Builder
		quote          byte
		inWord, opaque bool
		start          int
	)
	endWord := func() {
		if inWord {
			words = append(words, word.String())
		}
		word.Reset()
		inWord = false
	}
	endCommand := func(end int) {
		if endWord(); opaque || quote != 0 {
			words = []string{strings.TrimSpace(script[start:end])}
		}
		if len(words) > 0 {
			commands = append(commands, words)
		}
		words, opaque = nil, false
	}
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == quote:
			quote = 0
		case c == '\\' && i+1 < len(script) && (quote == 0 || quote == '"' && isAnyOf(script[i+1], `"\$`)):
			i++
			word.WriteByte(script[i])
			inWord = true
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && strings.HasPrefix(script[i:], "&&"):
			endCommand(i)
			i++
			start = i + 1
		case quote == 0 && (c == ' ' || c == '\t'):
			endWord()
		default:
			expands := c == '`' || c == '$' && i+1 < len(script) && !isAnyOf(script[i+1], `" `)
			opaque = opaque || quote != '\'' && expands || quote == 0 && isAnyOf(c, "|&;<>\n")
			word.WriteByte(c)
			inWord = true
		}
	}
	endCommand(len(script))
	return commands
}

func isAnyOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
