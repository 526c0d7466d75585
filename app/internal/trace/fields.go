package trace

import (
	"regexp"
	"slices"
	"strings"
)

// Every tracer writes an object as its type and its named fields in brackets: Cart(total=3), Cart{total: 3}.
var (
	objectShape = regexp.MustCompile(`(?s)^([^\s"'({]* ?)[({](.*)[)}]$`)
	fieldShape  = regexp.MustCompile(`(?s)^\s*([#$\pL_][$\pL\pN_]*)(?:=|: )(.*?)\s*$`)
)

// object is a recorded value that has fields.
type object struct {
	typeName      string
	names, values []string
}

// parseObject reports false for any other value, and for an object that was cut.
func parseObject(value string) (o object, isObject bool) {
	found := objectShape.FindStringSubmatch(value)
	if found == nil {
		return o, false
	}
	o.typeName = found[1]
	parts, isBalanced := splitAtCommas(found[2])
	for _, part := range parts {
		field := fieldShape.FindStringSubmatch(part)
		if field == nil {
			return o, false
		}
		o.names = append(o.names, field[1])
		o.values = append(o.values, field[2])
	}
	return o, isBalanced
}

// splitAtCommas passes over those in brackets and in quotes.
func splitAtCommas(text string) (parts []string, isBalanced bool) {
	depth, start := 0, 0
	var quote byte
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:]), depth == 0 && quote == 0
}

// changedFields narrows a variable that has changed to the innermost fields that have, if it is an object that keeps
// its type and its fields.
func changedFields(v Variable) (fields []Variable) {
	before, wasObject := parseObject(v.Before)
	after, isObject := parseObject(v.After)
	if !wasObject || !isObject || before.typeName != after.typeName || !slices.Equal(before.names, after.names) {
		return []Variable{v}
	}
	for i, name := range after.names {
		if before.values[i] != after.values[i] {
			field := Variable{
				Name:    v.Name + "." + name,
				Before:  before.values[i],
				After:   after.values[i],
				Changed: true,
			}
			fields = append(fields, changedFields(field)...)
		}
	}
	return fields
}
