package gotest

import (
	"go/scanner"
	"go/token"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// position orders as places in a file do: the line is above the column's 32 bits.
type position int64

func positionAt(line, column int) position { return position(line)<<32 | position(column) }
func (p position) line() int               { return int(p >> 32) }

// word is a token of Go source. Its depth is how many brackets of any kind are open around it.
type word struct {
	kind  token.Token
	text  string
	at    position
	depth int
}

func words(source []byte, mode scanner.Mode) iter.Seq[word] {
	return func(yield func(word) bool) {
		file := token.NewFileSet().AddFile("", -1, len(source))
		var s scanner.Scanner
		s.Init(file, source, nil, mode)
		for depth := 0; ; {
			pos, kind, text := s.Scan()
			if kind == token.RBRACE || kind == token.RPAREN || kind == token.RBRACK {
				depth = max(depth-1, 0)
			}
			place := file.PositionFor(pos, false)
			if kind == token.EOF || !yield(word{kind, text, positionAt(place.Line, place.Column), depth}) {
				return
			}
			if kind == token.LBRACE || kind == token.LPAREN || kind == token.LBRACK {
				depth++
			}
		}
	}
}

// declaration is a function that go test runs.
type declaration struct {
	name, file string
	line       int
}

var outputComment = regexp.MustCompile(`(?i)^/[/*]\s*(unordered )?output:`)

// declarations finds the tests, the fuzz targets, and the examples that say what they print.
func declarations(file string, source []byte) (found []declaration) {
	var previous word
	var example declaration
	for w := range words(source, scanner.ScanComments) {
		switch {
		case w.depth == 0 && w.kind == token.IDENT && previous.kind == token.FUNC:
			d := declaration{w.text, file, w.at.line()}
			example = declaration{}
			if isNamed(d.name, "Example") {
				example = d
			} else if isNamed(d.name, "Test") && d.name != "TestMain" || isNamed(d.name, "Fuzz") {
				found = append(found, d)
			}
		case w.depth == 0 && w.kind == token.RBRACE:
			example = declaration{}
		case w.kind == token.COMMENT && example.name != "" && outputComment.MatchString(w.text):
			found = append(found, example)
			example = declaration{}
		}
		previous = w
	}
	return found
}

func isNamed(name, prefix string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}
