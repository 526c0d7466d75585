package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// namedArgument gives a call the argument that an error asks for, from a variable or a field of that name.
const namedArgument sdk.EditKind = "named_argument"

// missingArgument is what an error says that a call lacks.
type missingArgument struct {
	function, parameter string
	mustBeNamed         bool
}

func missingArgumentIn(message string, templates sdk.Templates) (missing missingArgument, isFound bool) {
	if templates.MissingArgument == "" {
		return missing, false
	}
	pattern := regexp.MustCompile(templates.MissingArgument)
	found := pattern.FindStringSubmatchIndex(message)
	if found == nil {
		return missing, false
	}
	group := func(name string) string { return string(pattern.ExpandString(nil, "${"+name+"}", message, found)) }
	return missingArgument{group("function"), group("parameter"), group("named") != ""}, true
}

func argumentEdits(
	f *fileCode,
	templates sdk.Templates,
	first, last int,
	failing []*diagnose.Test,
) (edits []proposedEdit) {
	const odds = 0.5
	for _, test := range failing {
		missing, isMissing := missingArgumentIn(test.Message, templates)
		if !isMissing || len(test.Frames) == 0 {
			continue
		}
		frame := test.Frames[0]
		if frame.File != f.Path || frame.Line < first || frame.Line > last {
			continue
		}
		arguments, isFound := argumentsOfCall(f, frame.Line, missing.function, templates.Constructor)
		if !isFound {
			continue
		}
		given := strings.TrimRight(f.Slice(arguments), source.Whitespace+",")
		end := arguments.Start + len(given)
		prefix := ""
		if given != "" {
			prefix = ", "
		}
		if missing.mustBeNamed || strings.Contains(given, "=") {
			prefix += missing.parameter + "="
		}
		for _, value := range valuesCalled(missing.parameter, f, frame.Line) {
			edit := source.Edit{Span: source.Span{Start: end, End: end}, Replacement: prefix + value}
			if proposed := (proposedEdit{edit, namedArgument, odds}); !slices.Contains(edits, proposed) {
				edits = append(edits, proposed)
			}
		}
	}
	return edits
}

// argumentsOfCall gives what stands between the parentheses of the first call of a function that starts on a line. The
// error names a constructor by its method, so that stands for the line's first call of a class.
func argumentsOfCall(f *fileCode, line int, function, constructor string) (arguments source.Span, isFound bool) {
	const longest = 2000
	callee := regexp.QuoteMeta(function)
	if function == constructor {
		callee += `|[A-Z]\w*`
	}
	call := regexp.MustCompile(`\b(?:` + callee + `)\(`).FindStringIndex(f.Line(line))
	if call == nil {
		return arguments, false
	}
	start := f.LineSpan(line).Start + call[1]
	for end := start; end < min(len(f.Text), start+longest); end++ {
		if f.Text[end] == ')' && isBalanced(f.Text[start:end]) {
			return source.Span{Start: start, End: end}, true
		}
	}
	return arguments, false
}

// valuesCalled gives the file's variables and fields with some name that a line may be able to read.
func valuesCalled(name string, f *fileCode, line int) (values []string) {
	locals := f.localsBefore(line)
	for _, value := range slices.Concat(locals, pathsOf(strings.Join(f.code, "\n"), locals)) {
		own := value[strings.LastIndexByte(value, '.')+1:]
		if strings.TrimLeft(own, "_") == name {
			values = append(values, value)
		}
	}
	return values
}
