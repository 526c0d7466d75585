package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
)

// fileCode is a file with what the host's edits need of all of it.
type fileCode struct {
	*diagnose.File
	// code has each line without its indentation and comments, by its number.
	code  []string
	names map[string]bool
	// conditions are the operands of the file's conditions.
	conditions []usedCondition
}

// usedCondition is one operand of a condition that the file has.
type usedCondition struct {
	text string
	// header is the line of its function's signature, and locals are that function's variables which it uses.
	header int
	locals []string
}

func (s *search) codeOf(f *diagnose.File) *fileCode {
	if s.code[f] == nil {
		s.code[f] = newFileCode(f)
	}
	return s.code[f]
}

var startsCondition = regexp.MustCompile(`^(?:\} *)?(?:else +)?(?:if|elif|while)\b(?:.*; )?`)

func newFileCode(f *diagnose.File) *fileCode {
	c := &fileCode{File: f, code: f.CodeLines(f.Outline), names: map[string]bool{}}
	for _, name := range source.Identifier.FindAllString(f.Text, -1) {
		c.names[name] = true
	}
	for line := 1; line < len(c.code); line++ {
		keyword := startsCondition.FindString(c.code[line])
		if keyword == "" || f.HeaderOf(line) == 0 {
			continue
		}
		locals := c.localsBefore(line + 1)
		condition := strings.TrimRight(c.code[line][len(keyword):], ":{ ")
		for _, operand := range wholeOperands(condition) {
			used := slices.DeleteFunc(
				source.Identifier.FindAllString(operand, -1),
				func(name string) bool { return !slices.Contains(locals, name) },
			)
			c.conditions = append(c.conditions, usedCondition{operand, f.HeaderOf(line), used})
		}
	}
	return c
}

// assignedNames matches the names that a line gives values to, in one of its groups.
var assignedNames = regexp.MustCompile(
	`^for \(?([\w, ()]+?) (?:in|of) |^(?:for |if )?\(?([\w, <>\[\]]+?) :?= |^var (\w+)|\bas (\w+):$`,
)

// localsBefore gives the parameters of a line's function and the variables that it has assigned by then, the latest
// first. It goes by the text, so one may be out of scope.
func (c *fileCode) localsBefore(line int) (names []string) {
	const mostLines = 200
	header := c.HeaderOf(line - 1)
	if header == 0 {
		return nil
	}
	add := func(variables []string) {
		for _, name := range variables {
			if name != "_" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for earlier := line - 1; earlier > max(header, line-mostLines); earlier-- {
		if found := assignedNames.FindStringSubmatch(c.code[earlier]); found != nil {
			add(variablesOf(strings.Join(found[1:], " ")))
		}
	}
	for _, function := range c.Outline.Functions {
		if c.LineAt(function.Signature.Start) == header {
			add(parametersOf(c.Slice(source.Span(function.Signature))))
		}
	}
	return names
}

func parametersOf(signature string) []string {
	return variablesOf(annotation.ReplaceAllString(signature, ""))
}

// annotation matches the type or the default value of a parameter, and the type of a result.
var annotation = regexp.MustCompile(`[:=][^,)]*|\)[^()]*$`)

// wholeOperands splits a condition at its logical operators, and leaves out the parts that cannot stand alone.
func wholeOperands(condition string) (operands []string) {
	const longest = 70
	for _, operand := range logicalOperator.Split(condition, -1) {
		operand = strings.TrimSpace(operand)
		for strings.HasPrefix(operand, "(") && !isBalanced(operand) {
			operand = operand[1:]
		}
		for strings.HasSuffix(operand, ")") && !isBalanced(operand) {
			operand = operand[:len(operand)-1]
		}
		if isEnclosed(operand) {
			operand = operand[1 : len(operand)-1]
		}
		if operand != "" && len(operand) <= longest && isBalanced(operand) {
			operands = append(operands, operand)
		}
	}
	return operands
}

// isBalanced reports whether code closes each bracket and quotation mark that it opens, and no other.
func isBalanced(code string) bool {
	depth := 0
	for _, mark := range source.StringLiteral.ReplaceAllString(code, "") {
		switch mark {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"', '\'', '`':
			return false
		}
		if depth < 0 {
			return false
		}
	}
	return depth == 0
}

func isEnclosed(code string) bool {
	return strings.HasPrefix(code, "(") && strings.HasSuffix(code, ")") && isBalanced(code[1:len(code)-1])
}

// pathsOf gives each path of fields that starts at the receiver or at one of some variables. A method is left off.
func pathsOf(code string, roots []string) (paths []string) {
	for _, value := range valuesOf(code, roots) {
		if strings.Contains(value, ".") && !slices.Contains(paths, value) {
			paths = append(paths, value)
		}
	}
	return paths
}
