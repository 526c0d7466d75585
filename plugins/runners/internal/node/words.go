package node

import "strings"

// step is one command of a script.
type step struct {
	// text is as a shell reads it.
	text  string
	words []string
}

func stepOf(words []string) step { return step{text: shellLine(words), words: words} }

// shellLine quotes words for a POSIX shell.
func shellLine(words []string) string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return strings.Join(quoted, " ")
}

// splitScript splits a package.json script into the commands that && joins. A command that needs a shell for more
// than quotes and globs is given as one word, which names no tool.
func splitScript(script string) (commands []step) {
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
		endWord()
		text := strings.TrimSpace(script[start:end])
		if opaque || quote != 0 {
			words = []string{text}
		}
		if len(words) > 0 {
			commands = append(commands, step{text: text, words: words})
		}
		words = nil
		opaque = false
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
			quote = c
			inWord = true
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
