package repair

import (
	"regexp"
	"slices"
	"strings"
)

// These read the text of a line, in any of the languages.
var (
	logicalOperator = regexp.MustCompile(`&&|\|\||\b(and|or)\b`)
	conjunction     = regexp.MustCompile(`&&|\band\b`)
	comparison      = regexp.MustCompile(`[=!]==?|[<>]=?|\bis( not)?\b`)
	// aroundCondition matches the keyword or the assignment before a condition, and what ends it.
	aroundCondition = regexp.MustCompile(`^.*\b(if|elif|while|for|return)\b|^[\w. ]+ :?= |[:{;]\s*$`)
	startsIf        = regexp.MustCompile(`^(\} *)?(else +)?(if|elif)\b`)
	exitWord        = regexp.MustCompile(`\b(return|continue|break)\b`)
)

// codeLines gives the lines that are neither blank nor comments, without their indentation.
func codeLines(code string) (lines []string) {
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			lines = append(lines, line)
		}
	}
	return lines
}

func countIn(pattern *regexp.Regexp, code string) (count int) {
	for _, line := range codeLines(code) {
		count += len(pattern.FindAllStringIndex(line, -1))
	}
	return count
}

var spacesAndParentheses = strings.NewReplacer(" ", "", "(", "", ")", "")

func isSameTerm(a, b string) bool {
	a, b = spacesAndParentheses.Replace(a), spacesAndParentheses.Replace(b)
	return a != "" && a == b
}

// operandsOf splits a line's condition at its logical operators.
func operandsOf(line string) []string {
	return logicalOperator.Split(aroundCondition.ReplaceAllString(line, ""), -1)
}

// returnsTrueMoreOften reports whether a return has lost one of the operands that all had to hold, and gained none.
func returnsTrueMoreOften(before, after string) bool {
	before = strings.TrimSpace(before)
	after = strings.TrimSpace(after)
	if !strings.HasPrefix(before, "return") || !strings.HasPrefix(after, "return") {
		return false
	}
	isNew := func(operand string) bool {
		return !slices.ContainsFunc(operandsOf(before), func(old string) bool { return isSameTerm(old, operand) })
	}
	hasFewer := len(operandsOf(after)) < len(operandsOf(before)) &&
		countIn(conjunction, after) < countIn(conjunction, before)
	return hasFewer && !slices.ContainsFunc(operandsOf(after), isNew)
}

// countSelfComparisons counts the likes of x == x.
func countSelfComparisons(code string) (count int) {
	for _, line := range codeLines(code) {
		for _, operand := range operandsOf(line) {
			sides := comparison.Split(operand, -1)
			if len(sides) == 2 && isSameTerm(sides[0], sides[1]) {
				count++
			}
		}
	}
	return count
}

// countRepeatedOperands counts the likes of a && a.
func countRepeatedOperands(code string) (count int) {
	for _, line := range codeLines(code) {
		operands := operandsOf(line)
		for i := 1; i < len(operands); i++ {
			if isSameTerm(operands[i-1], operands[i]) {
				count++
			}
		}
	}
	return count
}

// countGuards counts each if that leaves its function or its loop on the same line or the next.
func countGuards(code string) (count int) {
	lines := codeLines(code)
	for i, line := range lines {
		if startsIf.MatchString(line) && exitWord.MatchString(strings.Join(lines[i:min(i+2, len(lines))], "\n")) {
			count++
		}
	}
	return count
}
