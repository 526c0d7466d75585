package gotest

import (
	"go/token"
	"slices"

	"bugmap/plugins/sdk"
)

// block is a stretch of statements that Go's coverage counts as one. Its end is not in it.
type block struct {
	start, end position
	count      int
}

// layout is what it takes to turn the blocks of a source file into lines.
type layout struct {
	file string
	// code has the tokens that do something, and ends has the ends of statements.
	code, ends []position
	switches   []*switchLayout
	// globals are the lines of the package's variables and constants, which no block holds.
	globals []int
}

// switchLayout is a switch or a select. No block holds the expressions of its cases.
type switchLayout struct {
	header  position // the last token before its brace
	clauses []clause
}

type clause struct {
	// body is the first token after the colon.
	start, colon, body position
	isDefault          bool
}

func newLayout(file string, source []byte) *layout {
	l := &layout{file: file}
	braces := map[int]*switchLayout{} // by the depth of what is inside
	var previous word
	var open *clause
	var openDepth int
	inGlobal := false
	for w := range words(source, 0) {
		if open != nil && open.colon != 0 {
			open.body = w.at
			open = nil
		}
		if w.depth == 0 && previous.kind == token.SEMICOLON {
			inGlobal = w.kind == token.VAR || w.kind == token.CONST
		}
		switch w.kind {
		case token.LBRACE:
			braces[w.depth+1] = &switchLayout{header: previous.at}
		case token.SEMICOLON:
			l.ends = append(l.ends, w.at)
		case token.RBRACE, token.RPAREN, token.RBRACK, token.COMMA, token.ELSE:
		case token.COLON:
			if open != nil && w.depth == openDepth {
				open.colon = w.at
			}
		default:
			l.code = append(l.code, w.at)
			inGlobal = inGlobal && w.kind != token.FUNC
			if inGlobal {
				l.globals = append(l.globals, w.at.line())
			}
		}
		if s := braces[w.depth]; s != nil && (w.kind == token.CASE || w.kind == token.DEFAULT) {
			if s.clauses = append(
				s.clauses,
				clause{start: w.at, isDefault: w.kind == token.DEFAULT},
			); len(
				s.clauses,
			) == 1 {
				l.switches = append(l.switches, s)
			}
			open = &s.clauses[len(s.clauses)-1]
			openDepth = w.depth
		}
		previous = w
	}
	l.globals = slices.Compact(l.globals)
	return l
}

// lines gives the lines that ran, from the blocks that were entered. The stack is where the test was cut short.
func (l *layout) lines(entered []block, stack []sdk.Frame) (lines []int) {
	for _, b := range entered {
		lines = l.appendCode(lines, b.start, l.reached(b, stack))
	}
	for _, s := range l.switches {
		undecided := countOf(entered, func(b block) bool { return b.start <= s.header && s.header < b.end })
		if undecided == 0 {
			continue
		}
		for _, c := range s.clauses {
			taken := countOf(entered, func(b block) bool { return c.colon <= b.start && b.start <= c.body })
			if taken > 0 || undecided > 0 && !c.isDefault {
				lines = l.appendCode(lines, c.start, c.colon)
			}
			if !c.isDefault {
				undecided -= taken
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// reached is how far a block got. If every entry to it is still on the stack, the rest of it never ran.
func (l *layout) reached(b block, stack []sdk.Frame) position {
	unfinished, last := 0, 0
	for _, frame := range stack {
		if frame.File != l.file {
			continue
		}
		if slices.Contains(l.appendCode(nil, b.start, b.end), frame.Line) {
			unfinished++
			last = max(last, frame.Line)
		}
	}
	if i, _ := slices.BinarySearch(l.ends, positionAt(last, 0)); unfinished >= b.count && i < len(l.ends) {
		return min(b.end, positionAt(l.ends[i].line()+1, 0))
	}
	return b.end
}

func (l *layout) appendCode(lines []int, start, end position) []int {
	i, _ := slices.BinarySearch(l.code, start)
	for previous := 0; i < len(l.code) && l.code[i] < end; i++ {
		if line := l.code[i].line(); line != previous {
			lines = append(lines, line)
			previous = line
		}
	}
	return lines
}

func countOf(entered []block, wanted func(block) bool) int {
	if i := slices.IndexFunc(entered, wanted); i >= 0 {
		return entered[i].count
	}
	return 0
}
