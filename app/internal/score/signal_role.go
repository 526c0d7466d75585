package score

import "fmt"

// The weight leaves tests and the like in the list, under nearly all the rest.
func init() {
	Register(&Signal{
		Name: "role", Meaning: "Whether it is test, generated or vendored code", Order: 60, Needs: NeedsContexts,
		Features: []string{"set_apart"},
		Compute:  computeRole, Reason: roleReason,
	})
}

func roleOf(facts *Facts, candidate int) Role {
	return facts.Contexts[facts.Candidates[candidate].Function].Role
}

func computeRole(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) { set("set_apart", flag(roleOf(facts, i) != "")) }
}

func roleReason(facts *Facts, candidate int) string {
	if role := roleOf(facts, candidate); role != "" {
		return fmt.Sprintf("it counts for less, as %s code", role)
	}
	return ""
}
