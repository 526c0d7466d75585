package repair

import (
	"strings"
	"testing"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

func TestAReturnIsAddedOnlyWhereItStaysInsideABranch(t *testing.T) {
	for body, want := range map[string]bool{
		"if (a) {\n  log();\n}\nsend();":                    true,
		"if (a) {\n  log();\n} else {\n  send();\n}\ngo();": true,
		"if (a)\n  log();\nsend();":                         false,
		"if (a) {\n  log(); }\nsend();":                     false,
		"for (;;) {\n  log();\n}\nsend();":                  false,
		"if (a) {\n  log();\n  send();\n}":                  false,
	} {
		f := source.New("a.js", []byte("function f(a) {\n"+body+"\n}\n"))
		header := sdk.Statement{Span: sdk.Span(f.LineSpan(2)), Kind: sdk.Branch}
		if strings.HasPrefix(body, "for") {
			header.Kind = sdk.Loop
		}
		start := strings.Index(f.Text, "log();")
		call := sdk.Statement{Span: sdk.Span{Start: start, End: start + len("log();")}, Kind: sdk.Simple}
		file := &fileCode{File: &diagnose.File{File: f}, code: f.CodeLines(&sdk.Outline{})}
		filler := templater{file: file, first: 1, last: f.LineCount(), statements: []sdk.Statement{header, call}}
		if filler.endsBranch(call) != want {
			t.Errorf("want %t for:\n%s", want, body)
		}
	}
}
