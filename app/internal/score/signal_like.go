package score

func init() {
	Register(&Signal{
		Name: "like", Meaning: "How it resembles the place of a known fault", Order: 29, Needs: NeedsLikenesses,
		Features: []string{
			"before", // the share of that place's code that is here too
			"after",  // the share of what its fix added that is here already
		},
		Compute: computeLike, Reason: likeReason,
	})
}

func computeLike(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		set("before", facts.Likenesses[i].Before)
		set("after", facts.Likenesses[i].After)
	}
}

func likeReason(facts *Facts, candidate int) string {
	switch likeness := facts.Likenesses[candidate]; {
	case likeness.Example == "":
		return ""
	case likeness.Preview == "":
		return "it resembles " + likeness.Example
	default:
		return "it resembles " + likeness.Example + ", and " + likeness.Preview
	}
}
