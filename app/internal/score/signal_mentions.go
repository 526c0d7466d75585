package score

import (
	"fmt"
	"math"
	"strings"
)

func init() {
	Register(&Signal{
		Name: "mentions", Meaning: "What the report names or quotes", Order: 30, Needs: NeedsMatches,
		// Each is a field of Mentions. The frame is 1 over its place, and the last two are logs. The share is
		// squared, as a message tells next to nothing in a report that has more to say.
		Features: []string{
			"name_in_title", "name_called", "qualified", "owner_in_title", "owner_in_code", "file",
			"file_in_title", "place", "frame", "share", "triples", "lines",
		},
		Compute: computeMentions, Reason: mentionsReason,
	})
}

func computeMentions(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		mentions := facts.matchOf(i).Mentions
		set("name_in_title", mentions.NameInTitle)
		set("name_called", mentions.NameCalled)
		set("qualified", flag(mentions.Qualified))
		set("owner_in_title", flag(mentions.OwnerInTitle))
		set("owner_in_code", flag(mentions.OwnerInCode))
		set("file", mentions.File)
		set("file_in_title", flag(mentions.FileInTitle))
		set("place", flag(mentions.Place))
		set("frame", mentions.FrameNearness())
		set("share", mentions.Share*mentions.Share)
		set("triples", math.Log1p(mentions.Triples))
		set("lines", math.Log1p(mentions.Lines))
	}
}

func mentionsReason(facts *Facts, candidate int) string {
	mentions := facts.matchOf(candidate).Mentions
	name := facts.functionOf(candidate).Name
	owner, _, hasOwner := strings.Cut(name, ".")
	ownName := name[strings.LastIndex(name, ".")+1:]
	switch {
	case mentions.Frame > 0:
		return fmt.Sprintf("its function is frame %d of the report's stack trace", mentions.Frame)
	case mentions.NameAsCode > 0 || mentions.Qualified:
		return fmt.Sprintf("the report names `%s`", ownName)
	case mentions.NameInTitle > 0:
		return fmt.Sprintf("the report's title has the word `%s`", ownName)
	case mentions.NameCalled > 0:
		return fmt.Sprintf("the report has a call of `%s`", ownName)
	case hasOwner && (mentions.OwnerInTitle || mentions.OwnerInCode):
		return fmt.Sprintf("the report names `%s`", owner)
	case mentions.File > 0 || mentions.Place:
		return "the report names this file"
	case mentions.FileInTitle:
		return "the report's title has the name of this file"
	}
	return ""
}
