package score

import (
	"slices"
	"strings"
)

// A test that fails prints its values, and one that passes does not. So the method that words a value is run by
// the failing tests alone, and would lead the spectrum.
func init() {
	Register(&Signal{
		Name: "formatting", Meaning: "Whether it seems to have run only to word the failure", Order: 15,
		Needs: NeedsTests | NeedsStack,
		Features: []string{
			"only_reports", // its function is a formatter that no test seems to use on purpose
		},
		Compute: computeFormatting, Reason: formattingReason,
	})
}

func computeFormatting(facts *Facts) func(int, Setter) {
	reports := make([]bool, len(facts.Functions))
	for function := range reports {
		reports[function] = onlyReports(facts, function)
	}
	return func(i int, set Setter) { set("only_reports", flag(reports[facts.Candidates[i].Function])) }
}

// onlyReports holds for a formatter that no passing test ran, no trace passes through, and no failing test asks for.
func onlyReports(facts *Facts, function int) bool {
	formatter := facts.Functions[function]
	if formatter.FormatterUses == nil || len(facts.Tests.Failing) == 0 {
		return false
	}
	for i, candidate := range facts.Candidates {
		if candidate.Function == function && (facts.Tests.Counts[i].Passing > 0 || facts.Stack[i].Function > 0) {
			return false
		}
	}
	name := strings.ToLower(formatter.Name[strings.LastIndex(formatter.Name, ".")+1:])
	return !slices.ContainsFunc(facts.Tests.Failing, func(test FailingTest) bool {
		isInCode := func(use string) bool { return strings.Contains(test.Code, use) }
		isNamedSo := strings.Contains(strings.ToLower(test.Name), name)
		return isNamedSo || slices.ContainsFunc(formatter.FormatterUses, isInCode)
	})
}

func formattingReason(facts *Facts, candidate int) string {
	if onlyReports(facts, facts.Candidates[candidate].Function) {
		return "it counts for less, as it seems to have run only to word the failure"
	}
	return ""
}
